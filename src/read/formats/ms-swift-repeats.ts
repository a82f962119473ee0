import { dirname } from "node:path";
import { digest, type JsonObject } from "../../rollout/values.js";
import type { Source } from "../sources/source.js";
import type { Sequence } from "./sequence.js";
import { trainerStateNear } from "./trainer-state.js";

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const stepOf = (batch: JsonObject): unknown => listOf(batch.step)[0];
const isNumbers = (column: unknown): boolean => listOf(column).some((value) => typeof value === "number");

/** A hash of each row's prompt and payment. Early versions logged no advantages. */
function rowsOf(batch: JsonObject): string[] {
  const paid = batch.advantages ? [batch.advantages] : Object.values(batch).filter(isNumbers);
  return listOf(batch.prompt ?? batch.messages).map((prompt, at) =>
    digest([prompt, paid.map((column) => listOf(column)[at])]),
  );
}

function startsWithTailOf(later: readonly string[], earlier: readonly string[]): boolean {
  return earlier.some((_, from) => from > 0 && earlier.slice(from).every((row, at) => row === later[at]));
}

/** The trainer logs a step again when training ends, and after an evaluation, whose rows then push out the first. */
export function withoutRepeats(file: Source): Sequence {
  return (emit, remark) => {
    const state = file.kind === "file" ? trainerStateNear(dirname(file.path)) : undefined;
    let first: JsonObject = {};
    /** The batches of this step so far, from when it has a second. */
    let earlier: string[][] = [];
    return {
      take(batch, line): void {
        if (stepOf(batch) === undefined || stepOf(batch) !== stepOf(first)) {
          [first, earlier] = [batch, []];
          emit(batch, line);
          return;
        }
        if (earlier.length === 0) earlier.push(rowsOf(first));
        const rows = rowsOf(batch);
        const mayHoldEvaluation = state?.wasEvaluated(Number(stepOf(batch))) || startsWithTailOf(rows, earlier[0]!);
        if (earlier.some((own) => own.join() === rows.join())) remark("a step that ms-swift logged twice counts once");
        else if (batch.advantages && mayHoldEvaluation) remark("ms-swift's batches with evaluation rows are left out");
        else emit(batch, line);
        earlier.push(rows);
      },
    };
  };
}
