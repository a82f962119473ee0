// Some trainers write a row for each turn of a rollout.
import type { JsonObject } from "../../rollout/values.js";
import { decoded } from "../transcript.js";
import type { Sequence } from "./sequence.js";

export interface TurnPlace {
  readonly rollout: unknown;
  /** From 0. */
  readonly turn: number;
}

/** A joined row is that of the last turn, which is the scored one, with the first turn's prompt. */
export interface JoinedRow extends JsonObject {
  /** Every turn's row in order, without its prompt. Only where there are several. */
  [TURNS]?: JsonObject[];
}

export const TURNS: unique symbol = Symbol("turns");

/** Writers keep a rollout's rows together. This many rollouts wait for more rows, in case a file was reordered. */
const MOST_WAITING = 256;

interface Waiting {
  readonly line: number;
  readonly turns: Map<number, JsonObject>;
  opening: { readonly turn: number; readonly prompt: unknown };
}

/** `placer` makes, for one reading, the function that places each row. */
export function joinedTurns(promptKey: string, placer: () => (row: JsonObject) => TurnPlace): Sequence {
  return (emit, remark) => {
    const placeOf = placer();
    const waiting = new Map<unknown, Waiting>();
    const release = (rollout: unknown): void => {
      const { line, turns, opening } = waiting.get(rollout)!;
      waiting.delete(rollout);
      const rows = [...turns].sort(([a], [b]) => a - b).map(([, row]) => row);
      const joined: JoinedRow = { ...rows.at(-1), [promptKey]: opening.prompt };
      if (rows.length > 1) {
        joined[TURNS] = rows;
        remark("the rows of a rollout's turns are joined, and the last is scored");
      }
      emit(joined, line);
    };
    return {
      take(row, line): void {
        const { rollout, turn } = placeOf(row);
        // A turn that comes again starts a copy of the rollout.
        if (waiting.get(rollout)?.turns.has(turn)) release(rollout);
        const opening = { turn, prompt: row[promptKey] };
        const own = waiting.get(rollout) ?? { line, turns: new Map(), opening };
        waiting.set(rollout, own);
        if (turn < own.opening.turn) own.opening = opening;
        // Each later prompt repeats the whole conversation.
        own.turns.set(turn, decoded({ ...row, [promptKey]: undefined }) as JsonObject);
        if (waiting.size > MOST_WAITING) release(waiting.keys().next().value);
      },
      end(): void {
        for (const rollout of waiting.keys()) release(rollout);
      },
    };
  };
}
