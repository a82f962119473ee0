import type { JsonProblem } from "./problem.js";

export interface RecordSink {
  /** `line` is where the record starts, counting from 1 within the source. */
  record(value: unknown, line: number): void;
  /**
   * Only for JSON Lines, where reading goes on with the next line unless this throws. Other layouts throw the problem.
   * `torn` marks a syntax problem in a last line without a newline, as in a file that is still being written.
   */
  malformed(problem: JsonProblem, torn: boolean): void;
  /** Only for tables: a row of totals or averages, which is no record. */
  summary?(label: string, line: number): void;
  /** Awaited between buffers. */
  drain?(): Promise<void>;
}
