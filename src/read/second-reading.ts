// An audit keeps no text. To show some, the few rollouts that are wanted are found again where they stood.
import { sep } from "node:path";
import { AuditError } from "../rollout/errors.js";
import { positionOf, type Spot } from "../rollout/ids.js";
import type { Rollout } from "../rollout/rollout.js";
import { isAbsent, type JsonObject, objectsIn } from "../rollout/values.js";
import { LogReader } from "./log-reader.js";
import { promptOf } from "./records/task-namer.js";
import type { ReadSettings } from "./settings.js";
import { type Source, singly } from "./sources/source.js";
import { readablePromptOf, readableReplyOf } from "./transcript.js";

/** A source that was read and, if it is a range, the number of lines in its file before it. */
export interface Piece {
  readonly source: Source;
  readonly linesBefore: number;
}

/** As logged. A blank reply is "", and what the log does not have is undefined. */
export interface RolloutText {
  readonly prompt: string | undefined;
  readonly reply: string | undefined;
  readonly answer: string | undefined;
  readonly record: JsonObject;
}

/** A rollout to find, as the audit saw it. */
export interface Sought extends Spot {
  /** Another task in its place shows that the file was rewritten. */
  readonly task: string;
  /** Finding no words does not show this: a log may have been stripped of them. */
  readonly isBlank: boolean;
}

const TEXT_PATHS = ["prompt", "response", "messages", "answer", "transcript"];
/** Thrown to stop a reader in the middle of a file. */
const ALL_FOUND = Symbol("all found");

function textOf({ record, task }: Rollout, isBlank: boolean): RolloutText {
  const { answer, messages, transcript, _audit } = record;
  // `convert --sample` has put the turns into words already.
  const reply = _audit !== undefined && typeof transcript === "string" ? transcript : readableReplyOf(record);
  return {
    prompt:
      readablePromptOf({ prompt: promptOf(record, task), messages }) ??
      // An assistant that opens with a greeting is given its task afterwards.
      readablePromptOf({
        messages: objectsIn(messages)
          .filter(({ role }) => role === "user")
          .slice(0, 1),
      }),
    reply: reply?.trim() ? reply : isBlank ? "" : undefined,
    answer:
      isAbsent(answer) || answer === ""
        ? undefined
        : typeof answer === "object"
          ? JSON.stringify(answer)
          : String(answer),
    record,
  };
}

/** The pieces that can hold a spot: its file, or the folder or archive that the file is in, or the file's one range. */
function piecesWith({ file, line }: Spot, pieces: readonly Piece[]): Piece[] {
  const around = pieces.filter(
    ({ source: { name, skipped }, linesBefore }) =>
      !skipped &&
      linesBefore < line &&
      (name === "." || (file.startsWith(name) && (file === name || file[name.length] === sep || name.endsWith(sep)))),
  );
  // Ranges without a line share their start with the next.
  return around.filter(({ linesBefore }) => linesBefore === around.at(-1)!.linesBefore);
}

/** Gives what `keep` makes of each rollout's text, by position. Only that stays in memory. */
export async function readTexts<Kept>(
  { pieces: read, reading }: { readonly pieces: readonly Piece[]; readonly reading: ReadSettings },
  sought: readonly Sought[],
  keep: (text: RolloutText, position: string) => Kept,
): Promise<Map<string, Kept>> {
  const needs = { ...reading.needs, paths: [...new Set([...reading.needs.paths, ...TEXT_PATHS])], isForShow: true };
  const pieces = read.flatMap(({ source, linesBefore }) => singly(source).map((own) => ({ source: own, linesBefore })));
  const missing = new Map(sought.map((spot) => [positionOf(spot), spot]));
  const lines = new Set(sought.map(({ line }) => line));
  const due = new Map<Piece, string[]>();
  for (const [position, spot] of missing)
    for (const piece of piecesWith(spot, pieces)) due.set(piece, [...(due.get(piece) ?? []), position]);

  const kept = new Map<string, Kept>();
  for (const piece of pieces.filter((piece) => due.has(piece))) {
    const isDone = (): boolean => !due.get(piece)!.some((position) => missing.has(position));
    const take = (rollout: Rollout): void => {
      const line = piece.linesBefore + rollout.line;
      if (!lines.has(line)) return;
      const position = positionOf({ file: rollout.file, line, nth: rollout.nth });
      const spot = missing.get(position);
      if (spot?.task !== rollout.task) return;
      missing.delete(position);
      kept.set(position, keep(textOf(rollout, spot.isBlank), position));
      if (isDone()) throw ALL_FOUND;
    };
    if (isDone()) continue;
    await new LogReader({ ...reading, needs, skipMalformed: true }, { take })
      .read(piece.source, 0)
      .catch((error: unknown) => {
        if (error !== ALL_FOUND) throw error;
      });
  }
  const [lost] = missing.values();
  if (lost)
    throw new AuditError("it changed while it was being read. Run again.", { file: lost.file, line: lost.line });
  return kept;
}
