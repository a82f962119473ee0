import fc from "fast-check";
import { JsonProblem } from "../../src/read/json/problem.js";
import { type ByteSource, JsonReader, type Layout } from "../../src/read/json/reader.js";
import { LINE, type Selection, selectionOf } from "../../src/rollout/selection.js";

/** FUZZ_RUNS and FUZZ_SEED turn the properties into a long fuzz. */
export const RUNS = { numRuns: Number(process.env.FUZZ_RUNS ?? 1000), seed: Number(process.env.FUZZ_SEED ?? 1) };

export const readSizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 40 }), fc.constant(1 << 20)), { minLength: 1 });

export function sourceOf(text: string | Uint8Array, sizes: number[] = [1 << 20]): ByteSource {
  const bytes = Buffer.from(text);
  let position = 0;
  let reads = 0;
  return {
    read(target) {
      const count = Math.min(sizes[reads++ % sizes.length]!, target.length, bytes.length - position);
      target.set(bytes.subarray(position, position + count));
      position += count;
      return reads % 3 === 0 ? Promise.resolve(count) : count;
    },
  };
}

/** Yields `head`, then `filler` for about `size` bytes, then `tail`, without holding them. */
export function longSource(head: string, filler: string, size: number, tail = ""): ByteSource {
  const [first, last] = [sourceOf(head), sourceOf(tail)];
  let filled = 0;
  return {
    async read(target) {
      const count = await first.read(target);
      if (count > 0) return count;
      if (filled >= size) return last.read(target);
      const length = Math.min(size - filled, target.length - (target.length % filler.length));
      Buffer.from(target.buffer, target.byteOffset, length).fill(filler);
      filled += length;
      return length;
    },
  };
}

interface Outcome {
  values: unknown[];
  lines: number[];
  malformed: { kind: string; message: string; line: number; torn: boolean }[];
  thrown?: { kind: string; message: string; line: number };
  newlines?: number;
}

export async function readAll(
  source: ByteSource,
  options: { layout?: Layout; namedAsLines?: boolean; selection?: Selection; sampleFirst?: boolean } = {},
): Promise<Outcome> {
  const outcome: Outcome = { values: [], lines: [], malformed: [] };
  const reader = new JsonReader(source, options);
  try {
    if (options.sampleFirst) await reader.sample().catch(() => []);
    outcome.newlines = await reader.each(options.selection ?? true, {
      record(value, line) {
        outcome.values.push(value);
        outcome.lines.push(line);
      },
      malformed: ({ kind, message, line }, torn) => outcome.malformed.push({ kind, message, line, torn }),
    });
  } catch (error) {
    if (!(error instanceof JsonProblem)) throw error;
    outcome.thrown = { kind: error.kind, message: error.message, line: error.line };
  } finally {
    reader.close();
  }
  return outcome;
}

export function problemFrom(action: () => unknown): JsonProblem | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof JsonProblem) return error;
    throw error;
  }
}

export const REJECTED: unique symbol = Symbol("rejected");

const LEXEMES = /"(?:[^"\\]|\\.)*"|-?Infinity|NaN|[-+.\deE]+/gs;
const MARK = "\u{10ffff}mark";

/** JSON.parse, taught Python's three constants and long integers by turning them into marked strings. */
export function referenceParse(text: string): unknown {
  const isLong = (lexeme: string): boolean => /^-?[1-9]\d*$/.test(lexeme) && !Number.isSafeInteger(Number(lexeme));
  const isConstant = (lexeme: string): boolean => /^(-?Infinity|NaN)$/.test(lexeme);
  try {
    // A string would also be accepted as a key, so the verdict comes from a text with null in their place.
    JSON.parse(text.replace(LEXEMES, (lexeme) => (isConstant(lexeme) ? "null" : lexeme)));
  } catch {
    return REJECTED;
  }
  const marked = text.replace(LEXEMES, (lexeme) => {
    if (isConstant(lexeme)) return `"${MARK}${lexeme}"`;
    return isLong(lexeme) ? `"${lexeme}"` : lexeme;
  });
  return JSON.parse(marked, (_, value) =>
    typeof value === "string" && value.startsWith(MARK) ? Number(value.slice(MARK.length)) : value,
  );
}

export function select(value: unknown, selection: Selection): unknown {
  if (selection === false) return undefined;
  if (selection === true || value === null || typeof value !== "object") return value;
  if (selection === "scalar") return undefined;
  if (Array.isArray(value)) return value.map((element) => select(element, selection));
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, select(inner, selectionOf(selection, key))]),
  );
}

/** A form to compare by, in which absent and undefined keys are alike and `LINE` is left out. */
export function canonical(value: unknown): unknown {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(canonical);
  if (Object.getPrototypeOf(value) !== Object.prototype) throw new Error("not an ordinary object");
  const members = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return new Map(members.map(([key, inner]) => [key, canonical(inner)]));
}

export function lineOf(value: unknown): unknown {
  return (value as Record<symbol, unknown>)[LINE];
}
