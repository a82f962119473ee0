import { createContext, Script } from "node:vm";

const CALL = new Script("work()");
const context = createContext();

/** Stops a decoder that damaged bytes have sent round in circles. `work` may be started again, so it must be pure. */
export function withinProcessorTime<Result>(milliseconds: number, work: () => Result): Result {
  for (let timeout = Math.min(Math.ceil(milliseconds), 2 ** 30); ; timeout *= 2) {
    const before = process.cpuUsage();
    try {
      return CALL.runInContext(Object.assign(context, { work }), { timeout });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      // The clock also runs while the process is suspended, or waits on a busy machine.
      if (process.cpuUsage(before).user / 1000 > milliseconds / 2) throw new Error("decoding it does not end");
    }
  }
}
