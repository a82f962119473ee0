import { dirname } from "node:path";
import { AuditError } from "../../rollout/errors.js";
import { fields } from "../../rollout/selection.js";
import { digest, type JsonObject } from "../../rollout/values.js";
import { forEachRecord, textAt, unlessFaulty } from "../sources/content.js";
import { innerName, type Source } from "../sources/source.js";
import { asMessages, selectMessages } from "../transcript.js";
import { hasKeys, NO_OUTCOME, paidAndExtraColumns } from "./entries.js";
import type { Format } from "./format.js";
import { unpaidColumnsOf } from "./plain-columns.js";
import { trainerStateNear } from "./trainer-state.js";
import { isNamedByTrl } from "./trl.js";

const NOT_NUMBERS = new Set(["step", "gen_step", "prompt", "messages", "completion", "advantages", "solution"]);
const EXTRAS = ["num_turns", "entropy"];
const OWN_NAME = "completions.jsonl";
const OWN_START = /^\W{0,4}\{\s*"step":\s*\[\s*"/;
const START_BYTES = 32;
const ID = Symbol("id");

type Row = JsonObject & { [ID]?: string };

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const stepOf = (batch: JsonObject): string => String(listOf(batch.step)[0]);
const isNumbers = (column: unknown): boolean => listOf(column).some((value) => typeof value === "number");

/** Early versions logged no advantages. */
function fingerprintOf(batch: JsonObject): string {
  const paid = batch.advantages ?? Object.values({ ...batch, completion: undefined }).filter(isNumbers);
  return digest([stepOf(batch), batch.prompt, paid]);
}

function isBatch(record: JsonObject): boolean {
  return [record.step ?? record.gen_step, record.prompt ?? record.messages, record.completion].every(Array.isArray);
}

/** Its Ray trainer writes a row for each rollout. So does its W&B table, which is named like TRL's. */
function isSingleRow(record: JsonObject, file: Source): boolean {
  if (hasKeys(record, "gen_step", "completion", "reward") && !Array.isArray(record.gen_step)) return true;
  return isNamedByTrl(file) && hasKeys(record, "step", "completion", "advantages") && !hasKeys(record, "advantage");
}

function isOwnFile(record: JsonObject, file: Source): boolean {
  const hasItsSteps = typeof listOf(record.step)[0] === "string" || hasKeys(record, "gen_step");
  return (innerName(file) === OWN_NAME && isBatch(record) && hasItsSteps) || isSingleRow(record, file);
}

function rowsOf(batch: JsonObject, file?: Source): Row[] {
  if (file && !Array.isArray(batch.step) && isSingleRow(batch, file)) return [batch];
  const { evaluationBatches = [], repeatedSteps = [] } = file?.survey ?? {};
  const fingerprint = repeatedSteps.includes(stepOf(batch)) ? fingerprintOf(batch) : undefined;
  if (fingerprint !== undefined && evaluationBatches.includes(fingerprint)) return [];
  const prompts = batch.prompt ?? batch.messages;
  if (!Array.isArray(prompts)) throw new AuditError("prompt is not a list. Check that every line is ms-swift's.");
  // A column of another length cannot be matched to the rows.
  const keys = Object.keys(batch).filter((key) => listOf(batch[key]).length === prompts.length);
  return prompts.map((_, index) => {
    const row: Row = {};
    for (const key of keys) row[key] = listOf(batch[key])[index];
    if (fingerprint !== undefined) row[ID] = `${fingerprint}/${index}`;
    return row;
  });
}

/** The trainer logs a step again when training ends, and after an evaluation, whose rows then push out the first. */
export async function surveySwift(files: Source[]): Promise<Source[]> {
  const surveyed: Source[] = [];
  for (const file of files) if (await isSwiftLog(file)) surveyed.push(await withRepeats(file));
  return surveyed;
}

/** By its name, or if it was renamed by its first bytes. */
export async function isSwiftLog(file: Source): Promise<boolean> {
  if (innerName(file) === OWN_NAME) return true;
  return file.name.endsWith(".jsonl") && OWN_START.test((await unlessFaulty(textAt(file, START_BYTES), file)) ?? "");
}

async function withRepeats(file: Source): Promise<Source> {
  const state = trainerStateNear(dirname(file.path));
  const repeatedSteps: string[] = [];
  const evaluationBatches: string[] = [];
  let first: JsonObject = {};
  await forEachRecord(file, fields({ completion: false }, true), (batch) => {
    if (!Array.isArray(batch.step)) return;
    if (stepOf(batch) !== stepOf(first)) {
      first = batch;
      return;
    }
    repeatedSteps.push(stepOf(batch));
    if (!Array.isArray(batch.advantages) || fingerprintOf(batch) === fingerprintOf(first)) return;
    if (state?.wasEvaluated(Number(stepOf(batch))) || startsWithTailOf(batch, first))
      evaluationBatches.push(fingerprintOf(batch));
  });
  return { ...file, survey: { repeatedSteps, evaluationBatches } };
}

function startsWithTailOf(later: JsonObject, earlier: JsonObject): boolean {
  const [laterRows, rows] = [later, earlier].map(({ prompt, advantages }) =>
    listOf(prompt).map((text, at) => digest([text, listOf(advantages)[at]])),
  ) as [string[], string[]];
  return rows.some((_, from) => from > 0 && rows.slice(from).every((row, at) => row === laterRows[at]));
}

export const msSwift: Format = {
  name: "ms-swift",
  title: "ms-swift GRPO",
  takes: { success: NO_OUTCOME, group: "prompt", reward: "Σ reward functions" },
  withheld: ["prompt", "messages", "completion"],
  recognises: (record, file) => isBatch(record) || isSingleRow(record, file),
  isUnmistakable: isOwnFile,
  hasPlainNames: () => true,
  select: ({ needs }) => fields({ completion: selectMessages(needs) }, true),
  nesting: { entries: rowsOf },
  mapper(file, { first, sample, remark }) {
    const run = dirname(file.home);
    if (file.survey?.evaluationBatches?.length) remark("ms-swift's batches with evaluation rows are left out");
    const columns = Object.keys(first);
    // The reward functions come before `advantages`, and whatever else was logged after it.
    const extras = new Set([
      ...EXTRAS,
      ...unpaidColumnsOf(sample),
      ...(columns.includes("advantages") ? columns.slice(columns.indexOf("advantages")) : []),
    ]);
    return (row: Row) => ({
      id: row[ID],
      prompt: row.prompt ?? row.messages,
      run,
      step: row.step ?? row.gen_step,
      ...paidAndExtraColumns(row, NOT_NUMBERS, extras),
      advantage: row.advantages,
      _audit: { relogs_batches: true },
      answer: row.solution,
      length: row.num_turns,
      messages: asMessages(row.completion),
    });
  },
};
