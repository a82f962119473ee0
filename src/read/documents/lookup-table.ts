import { AuditError } from "../../rollout/errors.js";
import { quoted } from "../../rollout/wording.js";
import { cellValue, findDialect, headerKey } from "../containers/csv-dialect.js";
import { eachRowOfText } from "../containers/csv-rows.js";
import { swallowedRowsCheck } from "../containers/csv-swallowed.js";
import { readText } from "../files.js";
import { JsonProblem } from "../json/problem.js";

export type LookupTable = Map<string, { readonly value: unknown; readonly line: number }>;

/** Two columns of a CSV file. */
export function readLookupTable(
  file: string,
  keyColumn: string,
  valueColumn: string,
  values: "text" | "numbers",
): LookupTable {
  const text = readText(file);
  const problemAt = (line: number | undefined, problem: string): AuditError => new AuditError(problem, { file, line });
  const dialect = findDialect(text, (key) => key === keyColumn || key === valueColumn);
  const [keyAt = -1, valueAt = -1] = [keyColumn, valueColumn].map((name) =>
    dialect?.header.map(headerKey).indexOf(name),
  );
  if (!dialect || keyAt < 0 || valueAt < 0)
    throw problemAt(1, `no header row names both columns. Start the table with: ${keyColumn},${valueColumn}`);
  const entries: LookupTable = new Map();
  const refuseSwallowedRows = swallowedRowsCheck(dialect);
  let count = 0;
  const take = (row: string[], line: number, breaks: number): void => {
    if (++count <= dialect.rowsBeforeData) return;
    if (breaks > 0) refuseSwallowedRows(row, line);
    const [key = "", cell = ""] = [row[keyAt]?.trim(), row[valueAt]?.trim()];
    const isHeaderAgain = headerKey(key) === keyColumn && headerKey(cell) === valueColumn;
    if (row.every((part) => part.trim() === "") || isHeaderAgain) return;
    if (row.slice(dialect.header.length).some((part) => part.trim() !== "")) {
      const remedy = `Put quotes around a value that holds "${dialect.delimiter}".`;
      throw problemAt(line, `the row has more cells than the header. ${remedy}`);
    }
    if (key === "") throw problemAt(line, `this row has no ${keyColumn}. Fill it in, or remove the row.`);
    const value = values === "text" ? cell : (cellValue(cell, dialect) ?? cell);
    const earlier = entries.get(key);
    if (earlier && earlier.value !== value)
      throw problemAt(line, `${quoted(key)} has another ${valueColumn} on line ${earlier.line}. Keep one.`);
    entries.set(key, { value, line });
  };
  try {
    eachRowOfText(text, dialect, take);
  } catch (error) {
    if (!(error instanceof JsonProblem)) throw error;
    throw problemAt(error.line, `not valid CSV: ${error.message}. Correct it.`);
  }
  return entries;
}
