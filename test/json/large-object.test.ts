import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Input } from "../../src/read/json/input.js";
import { LargeObject } from "../../src/read/json/large-object.js";
import { MAX_WHOLE_OBJECT_BYTES } from "../../src/read/json/limits.js";
import { parseJson } from "../../src/read/json/parse.js";
import { Phase } from "../../src/read/json/protocol.js";
import { JsonReader } from "../../src/read/json/reader.js";
import { Scanner } from "../../src/read/json/scanner.js";
import { decoded } from "../../src/read/transcript.js";
import { fields, withLine } from "../../src/rollout/selection.js";
import {
  canonical,
  lineOf,
  longSource,
  problemFrom,
  REJECTED,
  RUNS,
  readSizes,
  referenceParse,
  select,
  sourceOf,
} from "./support.js";
import { damaged, jsonTexts, selections } from "./texts.js";

/** Reads a small object as if it were large. */
async function walked(text, selection, sizes) {
  const scanner = Scanner.acquire();
  const input = new Input(sourceOf(text, sizes), scanner);
  const records = [];
  try {
    await input.readUpTo(input.start + 1);
    const cursor = { address: input.start, line: 1, phase: Phase.Values };
    await new LargeObject(input, cursor, { record: (value) => records.push(value) }).each(selection);
    return records;
  } finally {
    scanner.release();
  }
}

describe("an object that is read member by member", { timeout: 60_000 }, () => {
  it("gives what JSON.parse does, and fails as the whole document does", async () => {
    const members = fc.array(fc.tuple(fc.constantFrom('"a"', ' "b"\n', '"\\u0061"'), jsonTexts(true)), {
      maxLength: 4,
    });
    const texts = damaged(members.map((all) => `${all.map(([key, value]) => `${key}:${value}`)}}`));
    const property = fc.asyncProperty(texts, selections, readSizes, async (rest, inner, sizes) => {
      const text = `{${rest}`;
      const selection = fields({ a: typeof inner === "object" ? { ...inner, withLine: false } : inner }, true);
      const expected = referenceParse(text);
      const outcome = await walked(text, selection, sizes).catch((error) => error);
      if (expected !== REJECTED)
        return void expect(canonical(outcome)).toEqual(canonical([select(expected, selection)]));
      // Whatever follows the object is the next record's affair.
      if (Array.isArray(outcome)) return;
      const { message, line } = problemFrom(() => parseJson(Buffer.from(text), false));
      expect([outcome.message, outcome.line]).toEqual([message, line]);
    });
    await fc.assert(property, RUNS);
  });

  it("hands over a list of records in pieces, with their lines, and the other members last", async () => {
    const text = '{"run": "r", "episodes": [\n{"n": 1},\n{"n": 2},\n\n{"n": 3}], "total": 3}';
    const records = await walked(text, fields({ episodes: withLine(true) }, true), [9]);
    const episodes = records.flatMap((record) => record.episodes);
    expect(episodes.map((episode) => [episode.n, lineOf(episode)])).toEqual([
      [1, 2],
      [2, 3],
      [3, 5],
    ]);
    expect(records.at(-1)).toEqual({ run: "r", episodes: [], total: 3 });
  });

  it("keeps the text of other members until the end", async () => {
    const lazy = { ...fields({}), strings: "measured" };
    const [record] = await walked('{"a": "one", "b": ["two", "three"], "c": 1}', fields({}, lazy), [3]);
    expect(decoded(record)).toEqual({ a: "one", b: ["two", "three"], c: 1 });
  });

  it("is never held whole, and has a sample", async () => {
    const episode = `{"n": 1, "text": "${"x".repeat(1003)}"},`;
    const size = 3 * MAX_WHOLE_OBJECT_BYTES;
    const document = longSource('{"run": "r", "episodes": [', episode, size, '{"n": 1}], "total": 0}');
    let memory = 0;
    const read = (target) => {
      memory = Math.max(memory, target.byteOffset);
      return document.read(target);
    };
    const reader = new JsonReader({ read });
    const [sample] = await reader.sample();
    expect([sample.run, sample.episodes.length]).toEqual(["r", 8]);
    let total = 0;
    const record = ({ episodes }) => {
      for (const { n } of episodes) total += n;
    };
    await reader.each(fields({ episodes: withLine(fields({ n: true })) }), { record });
    reader.close();
    expect(total).toBe(size / episode.length + 1);
    expect(memory).toBeLessThan(1.1 * MAX_WHOLE_OBJECT_BYTES);
  });
});
