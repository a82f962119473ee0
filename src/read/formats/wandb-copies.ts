import { fields } from "../../rollout/selection.js";
import { digest } from "../../rollout/values.js";
import { forEachRecord } from "../sources/content.js";
import { asCopyOf, innerName, type Source } from "../sources/source.js";

const STEP_AND_TEXT = fields({ step: true, prompt: true, completion: true });

/** A hash of the step and texts of each batch: a table is one, and so is a line of lists. */
async function batchesIn(file: Source): Promise<string[]> {
  const batches: string[] = [];
  const rows: string[] = [];
  const hashOf = (step: unknown, prompt: unknown, reply: unknown): string => digest([Number(step), prompt, reply]);
  await forEachRecord(file, STEP_AND_TEXT, ({ step, prompt, completion }) => {
    if (Array.isArray(step) && Array.isArray(prompt) && Array.isArray(completion))
      batches.push(digest(step.map((own, at) => hashOf(own, prompt[at], completion[at]))));
    else rows.push(hashOf(step, prompt, completion));
  });
  return rows.length > 0 ? [digest(rows)] : batches;
}

export function isWandbTable(file: Source): boolean {
  return innerName(file).endsWith(".table.json");
}

/** TRL and ms-swift send each batch to W&B too. Gives each such table the trainer's own file that has its batch. */
export async function originalsOfTables(logs: readonly Source[]): Promise<Map<Source, Source>> {
  const originals = new Map<Source, Source>();
  if (!logs.some(isWandbTable) || logs.every(isWandbTable)) return originals;
  const logged = new Map<string | undefined, Source>();
  for (const file of logs.filter((log) => !isWandbTable(log)))
    for (const batch of await batchesIn(file)) logged.set(batch, file);
  for (const table of logs.filter(isWandbTable)) {
    const original = logged.get((await batchesIn(table))[0]);
    if (original) originals.set(table, original);
  }
  return originals;
}

export async function surveyCopiedTables(logs: readonly Source[]): Promise<Source[]> {
  return [...(await originalsOfTables(logs))].map(([table, original]) => asCopyOf(table, original));
}
