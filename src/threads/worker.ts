import { on } from "node:events";
import { parentPort } from "node:worker_threads";
import { TASKS, type Task } from "./tasks.js";

/** Answers each task in turn. */
async function serve(port: NonNullable<typeof parentPort>): Promise<void> {
  for await (const [{ task, job }] of on(port, "message")) port.postMessage(await TASKS[task as Task](job));
}

void serve(parentPort!);
