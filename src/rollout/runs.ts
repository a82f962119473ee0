import { posix, win32 } from "node:path";
import { countsOf } from "./collections.js";
import { stepNamed } from "./steps.js";
import { asLabel, digest } from "./values.js";

/** Names that every run of a tool has, so that the folder above must tell which run this is. */
const COMMON_NAME =
  /^(completions|(eval-)?rollouts?|train|val|validation|eval(s|uation)?(_.*)?|logs?|results?|outputs?|exports|dumped_evals|traces|data|media|table|files)(\.[a-z.]+)?$/;
const MOST_PARTS = 3;
const MARK = /~[0-9a-f]{8}$/;
/** What the records say of their run follows its place, as in `/jobs/monday (agent, model)`. */
const PLACE_AND_DETAIL = /^(.*?)( \(.*\))?$/s;

function isPlace(run: string): boolean {
  return posix.isAbsolute(run) || win32.isAbsolute(run);
}

/** A bare number may as well be a seed or a job. */
function isStepFolder(name: string): boolean {
  return name.startsWith("step=") || (/^\D/.test(name) && stepNamed(name) !== undefined);
}

/** A run that is known by its absolute path gets the end of that path, and a hash that tells it from its namesakes. */
export function runName(logged: unknown): string {
  if (typeof logged !== "string" || !isPlace(logged)) return logged === "." ? "stdin" : asLabel(logged);
  const [, place = "", detail = ""] = PLACE_AND_DETAIL.exec(logged) ?? [];
  const folders = place.split(/[\\/]/).filter((part) => part !== "" && !isStepFolder(part));
  const last = folders.slice(-MOST_PARTS);
  // Below this folder there is one for each run, and in that one for the model.
  const start = last[0] === "run_evaluation" ? 1 : last.findLastIndex((part) => !COMMON_NAME.test(part));
  const name = last.slice(Math.max(0, start)).join("/");
  return asLabel(`${name.slice(-120)}${detail.slice(0, 120)}~${digest([folders, detail]).slice(0, 8)}`);
}

/** The run that a format took from a file's place, moved to another place. */
export function withPlace(run: unknown, place: string): string {
  return place + (typeof run === "string" ? (PLACE_AND_DETAIL.exec(run)?.[2] ?? "") : "");
}

export function withoutMark(run: string): string {
  return run.replace(MARK, "");
}

/** The names to print for all the runs of one audit: a hash stays only where two would look alike without it. */
export function shownRunNames(runs: readonly string[]): string[] {
  const uses = countsOf(runs.map(withoutMark));
  return runs.map((run) => (uses.get(withoutMark(run)) === 1 ? withoutMark(run) : run));
}
