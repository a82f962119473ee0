import { isObject, type JsonObject } from "../../rollout/values.js";
import { type Container, SAMPLE_SIZE } from "../containers/container.js";
import { JsonProblem } from "../json/problem.js";

function isTable(value: unknown): value is { columns: string[]; data: unknown[] } {
  if (!isObject(value) || !Array.isArray(value.columns) || !Array.isArray(value.data)) return false;
  return value.columns.every((name) => typeof name === "string") && value.data.slice(0, 1).every(Array.isArray);
}

/** A row's "line" is its number in the table. */
async function rowsIn(document: Container): Promise<(JsonObject | JsonProblem)[]> {
  const rows: (JsonObject | JsonProblem)[] = [];
  await document.each(true, {
    record(table, line) {
      if (!isTable(table)) throw new JsonProblem("syntax", "a table needs `columns` and `data`", line);
      const { columns, data } = table;
      for (const cells of data) {
        rows.push(
          Array.isArray(cells) && cells.length === columns.length
            ? Object.fromEntries(columns.map((name, index) => [name, cells[index]]))
            : new JsonProblem("syntax", `the row does not have ${columns.length} cells`, rows.length + 1),
        );
      }
    },
    malformed(problem) {
      throw problem;
    },
  });
  return rows;
}

/** A file's records and their sample. Those of a W&B table, `{columns, data}`, are its rows. */
export async function withTableRows(container: Container): Promise<{ container: Container; sample: unknown[] }> {
  const sample = await container.sample();
  if (!isTable(sample[0])) return { container, sample };
  const rows = await rowsIn(container);
  const first = structuredClone(rows.filter((row) => !(row instanceof JsonProblem)).slice(0, SAMPLE_SIZE));
  const each: Container["each"] = async (_selection, sink) => {
    for (const [index, row] of rows.entries()) {
      if (row instanceof JsonProblem) sink.malformed(row, false);
      else sink.record(row, index + 1);
    }
    await sink.drain?.();
    return rows.length;
  };
  return { container: { sample: async () => first, each, close: () => {} }, sample: first };
}
