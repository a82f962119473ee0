import type { ReadNotes } from "../read/notes.js";
import type { ReadSettings } from "../read/settings.js";
import type { Registry } from "../reward/registry.js";
import { payGroupComponents } from "./group-rewards.js";
import { type Groups, groupRows } from "./groups.js";
import { joinParts } from "./join.js";
import { type Job, type PartOptions, readPart } from "./part.js";
import { Rows } from "./rows.js";
import { Scores } from "./scores.js";
import type { Workers } from "./threads.js";

/** A whole run, read once, scored under each spec, and grouped. Everything after this is arithmetic. */
export interface Ledger {
  readonly rows: Rows;
  readonly groups: Groups;
  readonly scores: readonly Scores[];
  readonly notes: ReadNotes;
  readonly settings: ReadSettings;
}

export async function fillLedger(
  task: Omit<Job, "next">,
  registry: Registry,
  workers: Workers,
  options: PartOptions,
): Promise<Ledger> {
  const job: Job = { ...task, next: new Int32Array(new SharedArrayBuffer(4)) };
  workers.start(job);
  const own = await readPart(job, registry, options);
  const readByMain = own.units.reduce((sum, { unit, next }) => sum + next - unit, 0);
  const others = readByMain === job.sources.length ? [] : await workers.results();
  const { table, notes, scoreNotes } = joinParts(job.sources, own, others);
  const rows = new Rows(table);
  const scores = job.specs.map((spec, index) => new Scores(table, `${index}/`, spec, scoreNotes[index]!));
  const groups = groupRows(rows, scores);
  for (const scored of scores) payGroupComponents(rows, groups, scored, registry);
  return { rows, groups, scores, notes, settings: job.settings };
}
