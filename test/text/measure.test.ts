import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJson } from "../../src/read/json/parse.js";
import { JsonReader } from "../../src/read/json/reader.js";
import { generatedTextOf } from "../../src/read/transcript.js";
import { fields, union } from "../../src/rollout/selection.js";
import { problemFrom, RUNS, readSizes, sourceOf } from "../json/support.js";
import { damaged } from "../json/texts.js";
import { scanned, selectionFor, spellingsOf, texts } from "./support.js";

describe("a plain reply", () => {
  it("has the code points and blankness that JavaScript finds, however it is spelt", () => {
    const property = fc.property(texts, (response) => {
      const measured = generatedTextOf({ response });
      expect(measured).toMatchObject({ chars: [...response].length, isBlank: response.trim() === "" });
      expect(Number.isSafeInteger(measured.hash) && measured.hash >= 0).toBe(true);
      for (const json of spellingsOf({ response })) expect(scanned(json)).toEqual(measured);
    });
    fc.assert(property, RUNS);
  });

  it("is blank for just those characters that trim removes", () => {
    const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
    const blanks = characters.filter((response) => generatedTextOf({ response }).isBlank);
    expect(blanks).toEqual(characters.filter((character) => character.trim() === ""));
  });

  it.each(["\ud83d", "\ude00", "\ude00\ud83d", "\ud83d😀", "\ud83d\n", "a\ud83dé"])(
    "counts half a surrogate pair as one character: %j",
    (response) => {
      expect(generatedTextOf({ response }).chars).toBe([...response].length);
      for (const json of spellingsOf({ response })) expect(scanned(json)).toEqual(generatedTextOf({ response }));
    },
  );

  it("shares its hash only with equal replies", () => {
    const all = new Set(fc.sample(texts, { seed: 1, numRuns: 3000 }));
    for (let length = 0; length <= 130; length++) {
      all.add("\0".repeat(length));
      for (let at = 0; at < length; at++) {
        for (const other of "bcq") all.add(`${"a".repeat(at)}${other}${"a".repeat(length - at - 1)}`);
      }
    }
    expect(new Set([...all].map((response) => generatedTextOf({ response }).hash)).size).toBe(all.size);
  });

  it("is measured alike in a stream, wherever the reads end", async () => {
    const property = fc.asyncProperty(fc.array(texts), readSizes, async (responses, sizes) => {
      const records = responses.map((response) => ({ response, answer: response }));
      const source = sourceOf(JSON.stringify(records), sizes);
      const measures = [];
      const reader = new JsonReader(source, { layout: "elements" });
      await reader.each(selectionFor("chars"), { record: (record) => measures.push(generatedTextOf(record)) });
      reader.close();
      expect(measures).toEqual(records.map(generatedTextOf));
    });
    await fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 10 });
  });

  it("is refused where skipped text would be, and in the same words", () => {
    const spellings = texts.chain((response) => fc.constantFrom(...spellingsOf({ response })));
    const property = fc.property(damaged(spellings), (text) => {
      const [measuring, skipping] = [selectionFor("chars"), false].map((selection) =>
        problemFrom(() => parseJson(Buffer.from(text), selection)),
      );
      expect([measuring?.message, measuring?.line]).toEqual([skipping?.message, skipping?.line]);
    });
    fc.assert(property, RUNS);
  });

  it("may be longer than the scanner's memory was", () => {
    const response = "é\n".repeat(6_000_000);
    expect(scanned(JSON.stringify({ response }))).toEqual({ ...generatedTextOf({ response }), chars: 12_000_000 });
  });

  it("comes as a string if anything else reads it", () => {
    const json = Buffer.from('{"response": "hi"}');
    expect(parseJson(json, selectionFor("chars")).response).not.toBe("hi");
    for (const other of [true, "scalar", fields({ key: true })]) {
      expect(parseJson(json, union(selectionFor("chars"), fields({ response: other }))).response).toBe("hi");
    }
  });
});
