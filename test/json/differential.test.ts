import { deepStrictEqual, strictEqual } from "node:assert";
import fc from "fast-check";
import { describe, it } from "vitest";
import { parseJson } from "../../src/read/json/parse.js";
import type { Selection } from "../../src/rollout/selection.js";
import {
  canonical,
  problemFrom,
  REJECTED,
  RUNS,
  readAll,
  readSizes,
  referenceParse,
  select,
  sourceOf,
} from "./support.js";
import { damaged, jsonTexts, selections } from "./texts.js";

const isBlank = (text: string): boolean => /^[ \t\r\n]*$/.test(text);
const newlinesIn = (text: string): number => text.split("\n").length - 1;

function checkDocument(text: string, selection: Selection): void {
  const expected = referenceParse(text);
  const parse = (): unknown => parseJson(Buffer.from(text), selection);
  if (expected === REJECTED) strictEqual(problemFrom(parse)?.kind, "syntax");
  else deepStrictEqual(canonical(parse()), canonical(select(expected, selection)));
}

describe("agreement with JSON.parse", { timeout: 0 }, () => {
  it("holds for a document", () => {
    const property = fc.property(damaged(jsonTexts(true)), selections, checkDocument);
    fc.assert(property, RUNS);
  });

  it("holds just after a nearly equal document, which the scanner remembers", () => {
    const pairs = jsonTexts(true).chain((text) => fc.tuple(damaged(fc.constant(text)), damaged(fc.constant(text))));
    const property = fc.property(pairs, selections, (texts, selection) => {
      for (const text of texts) checkDocument(text, selection);
    });
    fc.assert(property, RUNS);
  });

  it("holds for each line of JSON Lines", async () => {
    const texts = fc.array(damaged(jsonTexts(false)), { maxLength: 4 }).map((lines) => lines.join("\n"));
    const property = fc.asyncProperty(
      texts,
      selections,
      readSizes,
      fc.boolean(),
      async (text, selection, sizes, sampleFirst) => {
        const outcome = await readAll(sourceOf(text, sizes), { layout: "lines", selection, sampleFirst });
        const lines = text
          .split("\n")
          .flatMap((line, index) => (isBlank(line) ? [] : [{ line: index + 1, value: referenceParse(line) }]));
        const good = lines.filter(({ value }) => value !== REJECTED);
        const bad = lines.filter(({ value }) => value === REJECTED);
        deepStrictEqual(canonical(outcome.values), canonical(good.map(({ value }) => select(value, selection))));
        deepStrictEqual(
          outcome.lines,
          good.map(({ line }) => line),
        );
        deepStrictEqual(
          outcome.malformed.map(({ line, torn }) => [line, torn]),
          bad.map(({ line }) => [line, line > newlinesIn(text)]),
        );
        strictEqual(outcome.newlines, newlinesIn(text));
      },
    );
    await fc.assert(property, RUNS);
  });

  it("holds for a streamed array, which fails where the whole document does", async () => {
    const texts = damaged(fc.array(jsonTexts(true), { maxLength: 4 }).map((elements) => `${elements}]`));
    const property = fc.asyncProperty(
      texts,
      selections,
      readSizes,
      fc.boolean(),
      async (rest, selection, sizes, sampleFirst) => {
        const text = `[${rest}`;
        const outcome = await readAll(sourceOf(text, sizes), { selection, sampleFirst });
        const expected = referenceParse(text);
        if (Array.isArray(expected)) {
          deepStrictEqual(canonical(outcome.values), canonical(expected.map((value) => select(value, selection))));
          strictEqual(outcome.newlines, newlinesIn(text));
        } else {
          const { message, line } = problemFrom(() => parseJson(Buffer.from(text), false))!;
          deepStrictEqual(outcome.thrown, { kind: "syntax", message, line });
        }
      },
    );
    await fc.assert(property, RUNS);
  });

  it("holds for a run of values", async () => {
    const lists = fc.array(jsonTexts(true), { maxLength: 4 });
    const property = fc.asyncProperty(lists, selections, readSizes, async (texts, selection, sizes) => {
      const outcome = await readAll(sourceOf(texts.join(" "), sizes), { layout: "values", selection });
      const starts = texts.map((text, index) => 1 + newlinesIn(texts.slice(0, index).join("") + text.match(/^\s*/)));
      deepStrictEqual(
        canonical(outcome.values),
        canonical(texts.map((text) => select(referenceParse(text), selection))),
      );
      deepStrictEqual(outcome.lines, starts);
      strictEqual(outcome.thrown, undefined);
    });
    await fc.assert(property, RUNS);
  });
});

describe("the size of reads", { timeout: 0 }, () => {
  it("changes nothing, whatever the layout and the damage", async () => {
    const texts = fc.array(damaged(jsonTexts(true)), { maxLength: 3 }).map((parts) => parts.join("\n"));
    const property = fc.asyncProperty(texts, readSizes, fc.boolean(), async (text, sizes, namedAsLines) => {
      deepStrictEqual(
        await readAll(sourceOf(text, sizes), { namedAsLines, sampleFirst: true }),
        await readAll(sourceOf(text), { namedAsLines }),
      );
    });
    await fc.assert(property, RUNS);
  });
});
