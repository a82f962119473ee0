import { on } from "node:events";
import { parentPort } from "node:worker_threads";
import { loadRegistry } from "../reward/registry.js";
import { buffersOf } from "../store/data.js";
import { lookShare, readShare, type Task } from "./share.js";

/** Answers each task in turn. */
async function serve(port: NonNullable<typeof parentPort>): Promise<void> {
  for await (const [message] of on(port, "message")) {
    const task: Task = message;
    if (task.kind === "look") port.postMessage(await lookShare(task));
    else {
      const share = await readShare(task, await loadRegistry(task.plugins));
      port.postMessage(share, [share.rollouts, ...share.scores.map(({ table }) => table)].flatMap(buffersOf));
    }
  }
}

void serve(parentPort!);
