import { Fact, HAS_OUTCOME } from "../../ledger/marks.js";
import type { Rows } from "../../ledger/rows.js";
import { listed } from "../../rollout/wording.js";
import type { Finder } from "./evidence.js";

/** What some record of a file has. */
export enum Trait {
  Label = 1,
  Result = 2,
}

const HAS_RESULT = Fact.Named | HAS_OUTCOME | Fact.HasLoggedReward | Fact.HasLoggedParts | Fact.ReportState;

export const NAME_ONLY_LOGS =
  "Leave out files that are not logs: a pattern like run/* also matches configs and summaries.";

/** A config or a summary can be read as rollouts, and gives itself away by lacking what the other files have. */
export function describeStrays(traits: readonly number[], nameOf: (file: number) => string): string | undefined {
  const ofLogs = traits.reduce((all, own) => all | own, 0);
  const strays = traits.flatMap((own, file) =>
    own === ofLogs ? [] : [`${nameOf(file)} (${ofLogs & ~own & Trait.Result ? "no outcome or reward" : "no task"})`],
  );
  return strays.length > 0 ? `Read as rollouts, but unlike the other files: ${listed(strays, 3)}.` : undefined;
}

export function straysAmong(rows: Rows): string | undefined {
  if (rows.fileCount < 2) return undefined;
  const files = rows.table.read("file", Int32Array);
  const firstRows: number[] = [];
  const traits = new Uint8Array(rows.fileCount + 1);
  const isMet = new Uint8Array(traits.length);
  for (let row = 0; row < rows.count; row++) {
    const file = files[row]!;
    if (!isMet[file]) firstRows.push(row);
    isMet[file] = 1;
    if (rows.task.numbers[row] || rows.group.numbers[row]) traits[file]! |= Trait.Label;
    if (rows.has(row, HAS_RESULT)) traits[file]! |= Trait.Result;
  }
  return describeStrays(
    firstRows.map((row) => traits[files[row]!]!),
    (file) => rows.placeOf(firstRows[file]!).file,
  );
}

export const strayFiles: Finder = ({ ledger }) => {
  const title = straysAmong(ledger.rows);
  if (title === undefined) return undefined;
  return {
    code: "stray_files",
    severity: "warning",
    title,
    advice: `Their records count in this report. ${NAME_ONLY_LOGS} If it is a log, map its fields with --field.`,
  };
};
