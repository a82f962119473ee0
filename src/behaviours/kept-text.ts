import type { Turn } from "../read/transcript/texts.js";

/** A rollout's turns as one string, with a line break between them. That is quicker to keep, send and search. */
export interface KeptText {
  readonly text: string;
  /** Where each turn ends in `text`. */
  readonly ends: readonly number[];
  readonly isCommand: readonly boolean[];
}

export function keptTextOf(turns: readonly Turn[]): KeptText {
  let end = -1;
  return {
    text: turns.map(({ text }) => text).join("\n"),
    ends: turns.map(({ text }) => (end += 1 + text.length)),
    isCommand: turns.map(({ source }) => source === "commands"),
  };
}

export function startOfTurn({ ends }: KeptText, turn: number): number {
  return (ends[turn - 1] ?? -1) + 1;
}

/** The turn that holds an offset, looking no earlier than the turn `from`. */
export function turnAt({ ends }: KeptText, offset: number, from = 0): number {
  let turn = from;
  while (ends[turn]! < offset) turn++;
  return turn;
}
