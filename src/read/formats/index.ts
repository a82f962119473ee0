import { AuditError } from "../../rollout/errors.js";
import { nearest } from "../../rollout/wording.js";
import type { Source } from "../sources/source.js";
import { areal } from "./areal.js";
import { ctrf } from "./ctrf.js";
import { gatherSavedDatasets } from "./datasets-survey.js";
import type { Format } from "./format.js";
import { harbor } from "./harbor.js";
import { inspect } from "./inspect.js";
import { msSwift } from "./ms-swift.js";
import { native } from "./native.js";
import { nemoGym } from "./nemo-gym.js";
import { nemoRl } from "./nemo-rl.js";
import { skyRl } from "./skyrl.js";
import { sweBench } from "./swe-bench.js";
import { tau2, tauBench } from "./tau.js";
import { terminalBench } from "./terminal-bench.js";
import { tinker } from "./tinker.js";
import { traces } from "./traces.js";
import { trl } from "./trl.js";
import { verifiers } from "./verifiers.js";
import { verl } from "./verl.js";

/** The first format that recognises a record gets its file. */
export const FORMATS: readonly Format[] = [
  native,
  ctrf,
  harbor,
  terminalBench,
  traces,
  nemoGym,
  tinker,
  msSwift,
  nemoRl,
  areal,
  skyRl,
  trl,
  verifiers,
  verl,
  inspect,
  sweBench,
  tauBench,
  tau2,
];

/** Lets each format add to, drop from or claim some sources that were listed together. */
export function gathered(sources: Source[], parent?: Source): Source[] {
  return FORMATS.reduce((all, { gather }) => gather?.(all, parent) ?? all, gatherSavedDatasets(sources));
}

export function formatNamed(name: string): Format {
  const format = FORMATS.find((candidate) => candidate.name === name);
  if (format) return format;
  const names = FORMATS.map((known) => known.name);
  throw new AuditError(`unknown input format "${name}". ${nearest(name, names)}`);
}

/** The formats of which a reading met files, given its `notes.files`. */
export function formatsRead(files: ReadonlyMap<string, number>): Format[] {
  return FORMATS.filter(({ name }) => files.has(name));
}
