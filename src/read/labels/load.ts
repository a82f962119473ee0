import { statSync } from "node:fs";
import { AuditError, located } from "../../rollout/errors.js";
import { firstAt, leavesOf, rootsOf } from "../../rollout/paths.js";
import { ALIASES, type Needs, ROLLOUT_FIELDS } from "../../rollout/rollout.js";
import { runName } from "../../rollout/runs.js";
import { stepIn } from "../../rollout/steps.js";
import { asLabel, asTruth, isAbsent, isObject, type JsonObject, promptName } from "../../rollout/values.js";
import { listed, quoted } from "../../rollout/wording.js";
import { withContents } from "../containers/open.js";
import { JsonProblem } from "../json/problem.js";
import { parseEmbeddedJson } from "../json-text.js";
import { unreadable } from "../records/intake.js";
import { withTableRows } from "../records/split-table.js";
import type { Source } from "../sources/source.js";
import { agreed, PAID_FIELDS } from "./joins.js";
import { keyOf } from "./label-index.js";
import { type LabelRow, type LabelTable, noFits } from "./label-table.js";

const TASK_KEYS = ["task", ...ALIASES.task!];
const PROMPT_KEYS = ["prompt", ...ALIASES.prompt!];
const ID_KEYS = ["id", "rollout_id"];
const LIKE_AN_ID = /(^|[^a-z])u{0,2}id$/i;
const INITIALS = new Map([
  ["y", true],
  ["n", false],
]);
const KEY_COLUMNS = [...ID_KEYS, "run", "step", ...TASK_KEYS, ...PROMPT_KEYS];
/** The columns of `convert --sample` that say what the log says, and not what a judge found. */
const NOT_FIELDS = ["id", "task", "run", "step", "group", "success", "success_as_logged", "_audit", "__proto__"];
const REMEDY = "Repair it, or write it again.";

async function eachRow(source: Source, needs: Needs, take: (row: JsonObject, line: number) => void): Promise<void> {
  const wanted = [...KEY_COLUMNS, ...needs.paths.map((path) => path.replace(/^labels\./, ""))];
  const text = KEY_COLUMNS.filter((column) => column !== "step");
  await withContents(source, { hints: { wanted, text } }, async (contents) => {
    if (contents.kind === "empty") return;
    if (contents.kind !== "records")
      throw new AuditError(
        contents.kind === "unreadable" ? contents.refusal : "this is an archive. Unpack the labels.",
      );
    const { container } = await withTableRows(contents.container);
    await container.each(true, {
      record(row, line) {
        try {
          if (!isObject(row)) throw new AuditError("a label must be a JSON object, with an id or a task.");
          take(row, line);
        } catch (error) {
          throw located(error, { file: source.name, line });
        }
      },
      malformed(problem) {
        throw problem;
      },
    });
  });
}

function withOurSpelling(row: JsonObject): JsonObject {
  for (const key in row) {
    const ours = key.trim().toLowerCase();
    if (ours !== key && (ours === "success" || KEY_COLUMNS.includes(ours))) row[ours] ??= row[key];
  }
  return row;
}

function labelOf(row: JsonObject, line: number, fields: JsonObject | undefined): LabelRow {
  const id = asLabel(firstAt(row, ID_KEYS));
  const task = asLabel(firstAt(row, TASK_KEYS)) || (id === "" ? promptName(firstAt(row, PROMPT_KEYS)) : "");
  if (id === "" && task === "")
    throw new AuditError(`this label has neither an id nor a task. Add one; it has: ${listed(Object.keys(row))}.`);
  const success = INITIALS.get(String(row.success).trim().toLowerCase()) ?? asTruth(row.success);
  if (success === undefined)
    throw new AuditError(
      `success is ${quoted(row.success)}. Write true or false, or leave it empty if it is not known.`,
    );
  return { line, id, task, run: runName(row.run), step: String(stepIn(row.step) ?? ""), success, fields };
}

/** The columns of a row that the run reads. */
function fieldsOf(
  row: JsonObject,
  read: ReadonlySet<string>,
  { paths, words = [], everything }: Needs,
): JsonObject | undefined {
  const keys = Object.keys(row).filter(
    (key) => !isAbsent(row[key]) && !NOT_FIELDS.includes(key) && (everything || read.has(key)),
  );
  if (keys.length === 0 && !read.has("labels")) return undefined;
  const fields = Object.fromEntries(keys.map((key) => [key, row[key]]));
  // A metric that has a weight is paid, so only the log may give it.
  const isWatched = ([name]: [string, unknown]): boolean => words.includes(name) || !paths.includes(`rewards.${name}`);
  const metrics = parseEmbeddedJson(fields.metrics);
  if (isObject(metrics)) fields.metrics = Object.fromEntries(Object.entries(metrics).filter(isWatched));
  if (read.has("labels")) fields.labels = row;
  return fields;
}

/** A record that `convert` wrote has the logged outcome in `success`, until someone changes it. */
function isUnedited(row: JsonObject, { success }: LabelRow): boolean {
  return "success_as_logged" in row ? asTruth(row.success_as_logged) === success : "_audit" in row;
}

/** Why a file gives no verdicts, and what to do about it. */
function lackOfVerdicts(successColumn: "absent" | "empty" | "unedited", columns: string): string {
  if (successColumn === "absent")
    return `no column is called success, and nothing reads the others (${columns}). Rename the one with the verdicts.`;
  if (successColumn === "empty")
    return "success is empty in every row. Write true or false for the rollouts that were judged.";
  return "success is still the logged outcome that `convert` wrote, which cannot test itself. Put the verdicts in success; if they do all agree with the log, keep only the columns id and success.";
}

/** Reads `--labels`. A row that repeats another's keys is merged into it. */
export async function loadLabels(file: string, needs: Needs): Promise<LabelTable> {
  const read = new Set([...needs.paths.flatMap(rootsOf), "family"]);
  const rows = new Map<string, LabelRow>();
  const [paths, columns] = [new Set<string>(), new Set<string>()];
  let successColumn: "absent" | "empty" | "unedited" = "absent";
  let [judges, addsFields, isSample] = [false, false, true];
  const take = (written: JsonObject, line: number): void => {
    const row = withOurSpelling(written);
    const fields = fieldsOf(row, read, needs);
    for (const key in fields) columns.add(key);
    isSample &&= "_audit" in row;
    if (rows.size < 64) for (const [path] of leavesOf(row)) paths.add(path);
    const label = labelOf(row, line, fields);
    const key = keyOf(label.id, label.task, label.run, label.step);
    const earlier = rows.get(key);
    rows.set(key, earlier ? agreed(earlier, label, file) : label);
    const isCopied = isUnedited(row, label);
    if (label.success !== null && isCopied) successColumn = "unedited";
    else if ("success" in row && successColumn === "absent") successColumn = "empty";
    judges ||= label.success !== null && !isCopied;
    // Our own fields in a converted record only repeat the log.
    const isNew = (name: string): boolean => !(isCopied ? ROLLOUT_FIELDS : PAID_FIELDS).includes(name);
    addsFields ||= fields !== undefined && Object.keys(fields).some(isNew);
  };
  try {
    const stats = statSync(file);
    if (stats.isDirectory()) throw new AuditError("this is a folder. --labels takes one file.");
    await eachRow({ kind: "file", path: file, name: file, home: file, size: stats.size, isFound: false }, needs, take);
  } catch (error) {
    throw error instanceof JsonProblem ? unreadable(error, file, REMEDY) : located(error, { file });
  }
  if (rows.size === 0) throw new AuditError("there is no label here. Write rows of id and success.", { file });
  if (!judges && !addsFields) throw new AuditError(lackOfVerdicts(successColumn, listed(paths)), { file });
  const labels = [...rows.values()];
  const unreadIds = [...paths].filter((path) => LIKE_AN_ID.test(path) && !KEY_COLUMNS.includes(path.toLowerCase()));
  const remarks: string[] = [];
  if (!judges && successColumn !== "absent")
    remarks.push(`the labels' success is ${successColumn}, and does not judge`);
  if (unreadIds.length > 0 && labels.every(({ id }) => id === ""))
    remarks.push(`each label is for a whole task, as ${listed(unreadIds, 1)} is not called id`);
  const [wholeFits, endFits] = [noFits(labels.length), noFits(labels.length)];
  return {
    file,
    rows: labels,
    judges,
    paths: [...paths],
    columns: [...columns],
    isSample,
    remarks,
    wholeFits,
    endFits,
  };
}
