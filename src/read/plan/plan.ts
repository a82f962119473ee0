import { groupedBy } from "../../rollout/collections.js";
import { located } from "../../rollout/errors.js";
import { runName } from "../../rollout/runs.js";
import { type Contents, withContents } from "../containers/open.js";
import { formatNamed } from "../formats/index.js";
import type { Scratch } from "../scratch.js";
import type { ReadSettings } from "../settings.js";
import { listed } from "../sources/folders.js";
import { type Source, singly, withChanges } from "../sources/source.js";
import { companionsAmong } from "./companions.js";
import { copiesAmong } from "./copies.js";
import { convertedCopies } from "./fingerprints.js";
import { openOptions } from "./log.js";
import { lookAt, needsLook } from "./look.js";
import { unfinishedAmong } from "./unfinished.js";

export interface Planning {
  readonly settings: ReadSettings;
  /** Where zips are unpacked. The plan is good for as long as this is. */
  readonly scratch: Scratch;
  /** Looks at the files in place of this thread alone. */
  readonly look?: ((files: Source[], settings: ReadSettings) => Promise<Source[]>) | undefined;
}

/** Each sees the plan so far, and returns the entries that it changes. */
const RULES: readonly ((plan: readonly Source[], settings: ReadSettings) => Source[] | Promise<Source[]>)[] = [
  companionsAmong,
  copiesAmong,
  unfinishedAmong,
  surveyed,
  convertedCopies,
];

/** Decides, for each of the sources and for the files in those that are zips, how it is read or why it is not. */
export async function planOf(sources: readonly Source[], planning: Planning): Promise<Source[]> {
  let plan = await lookedAt(sources, planning);
  // A zip or a conversion can hold a copy of any one folder.
  if (plan.some(({ skipped, traits }) => skipped?.kind === "unpacked" || traits?.conversion))
    plan = plan.flatMap(singly);
  for (const rule of RULES) plan = withChanges(plan, await rule(plan, planning.settings));
  return plan;
}

async function lookedAt(sources: readonly Source[], planning: Planning): Promise<Source[]> {
  const { settings, scratch, look = lookAt } = planning;
  const plan: Source[] = [];
  for (const entry of withChanges(sources, await look(sources.filter(needsLook), settings))) {
    plan.push(entry);
    if (entry.skipped?.kind !== "unpacked") continue;
    const files = await withContents(entry, openOptions(settings), (zip) => filesOfZip(entry, zip, scratch));
    for (const inner of await lookedAt(files, planning)) plan.push(inner);
  }
  return plan;
}

/** Once unpacked, a zip is a folder of its name. */
export async function filesOfZip({ name, home, input }: Source, zip: Contents, scratch: Scratch): Promise<Source[]> {
  const path = scratch();
  if (zip.kind === "archive")
    await zip.unpackInto(path).catch((error) => Promise.reject(located(error, { file: name })));
  return listed([{ kind: "folder", path, name, home, input, size: 0, isFound: false }]);
}

async function surveyed(plan: readonly Source[], { runs, fields }: ReadSettings): Promise<Source[]> {
  const changed: Source[] = [];
  for (const [name, logs] of groupedBy(plan, ({ format, skipped }) => (skipped ? undefined : format)))
    for (const log of (await formatNamed(name).survey?.(logs)) ?? []) changed.push(log);
  if (runs !== undefined || fields.some(([name]) => name === "run")) return changed;
  return changed.map((log) => (log.survey?.run === undefined ? log : { ...log, run: runName(log.survey.run) }));
}
