import { countMatches } from "../read/labels/label-table.js";
import type { LeftOut, ReadNotes } from "../read/notes.js";
import type { ReadSettings } from "../read/settings.js";
import { AuditError, placeName } from "../rollout/errors.js";
import { counted, listed } from "../rollout/wording.js";
import type { InputOptions } from "./options.js";

function refuseEmptyWindow({ steps }: InputOptions, { stepless }: ReadNotes): never {
  if (stepless > 0 || steps === undefined)
    throw new AuditError("--steps and --last need a step, and no rollout has one. Name it with --field step=PATH.");
  throw new AuditError(`no rollout is in --steps ${steps}. \`score --by step\` lists the steps.`);
}

function windowRemark({ steps, last }: InputOptions, { stepless }: ReadNotes): string {
  const flags = [steps !== undefined && `--steps ${steps}`, last !== undefined && `--last ${last}`].filter(Boolean);
  return `only ${flags.join(" ")}${stepless > 0 ? `, without ${counted(stepless, "rollout")} of no step` : ""}`;
}

/** What only the whole reading can tell: how the labels fitted, and what was skipped. Sets `notes.labels`. */
export function settleReading(options: InputOptions, settings: ReadSettings, notes: ReadNotes, records: number): void {
  const { onWarning = () => {} } = options;
  const examples = (kind: LeftOut["kind"]): LeftOut[] => notes.leftOut.filter((example) => example.kind === kind);
  const files = (kind: LeftOut["kind"]): string => listed(new Set(examples(kind).map(({ file }) => file)), 3);
  if (notes.unfinishedFiles > 0)
    onWarning(`${files("unfinished")}: skipped, as the newest step is cut short and may still be being written.`);
  if (notes.copiedFiles > 0)
    onWarning(`${counted(notes.copiedFiles, "file")} skipped as a copy of another: ${files("copy")}.`);
  if (notes.copiedRecords > 0)
    onWarning(`${counted(notes.copiedRecords, "converted record")} skipped, as their own log is read too.`);
  if (notes.copiedFiles + notes.copiedRecords > 0) notes.remarks.add("copies of a log are counted once");
  for (const example of examples("unended")) {
    onWarning(
      `${placeName(example)}: the last line has no line end, so its last value may be cut short. It was read as it stands; if the file is whole, end it with a newline.`,
    );
  }
  if (
    records === 0 &&
    settings.steps &&
    options.where === undefined &&
    (notes.files.size + notes.otherSteps > 0 || notes.leftOut.length === 0)
  )
    refuseEmptyWindow(options, notes);
  if (notes.stepless > 0) onWarning(`${counted(notes.stepless, "rollout")} without a step left out.`);
  notes.isNarrowed = settings.steps !== undefined || options.where !== undefined;
  if (settings.steps) notes.remarks.add(windowRemark(options, notes));
  if (options.where !== undefined) notes.remarks.add(`only where ${options.where}`);
  for (const [name, expression] of Object.entries(options.define ?? {})) notes.remarks.add(`${name} = ${expression}`);
  for (const remark of settings.labels?.remarks ?? []) notes.remarks.add(remark);
  if (settings.labels && records > 0) notes.labels = countMatches(settings.labels);
}
