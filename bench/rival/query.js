import { createRequire } from "node:module";
import { availableParallelism } from "node:os";

// An `import` of this CommonJS package takes about twice as long, which would flatter us on small inputs.
const { DuckDBInstance } = createRequire(import.meta.url)("@duckdb/node-api");

export const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** Runs one statement in memory, on all cores, and returns its rows. */
export async function query(sql) {
  const instance = await DuckDBInstance.create(":memory:", { threads: String(availableParallelism()) });
  const connection = await instance.connect();
  const result = await connection.runAndReadAll(sql);
  connection.closeSync();
  instance.closeSync();
  return result.getRowObjects();
}
