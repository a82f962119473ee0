// Preloaded with --require: writes the process's peak resident memory, in KiB, to a file as it exits.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const STATUS = "/proc/self/status";

/** On Linux maxRSS starts from the parent's size at the fork, whereas VmHWM is this program's own. */
const peak = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1] : process.resourceUsage().maxRSS;

if (isMainThread) process.on("exit", () => writeFileSync(process.env.PEAK_MEMORY_FILE, String(peak())));
