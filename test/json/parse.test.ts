import { strictEqual } from "node:assert";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_DEPTH } from "../../src/read/json/limits.js";
import { parseJson } from "../../src/read/json/parse.js";
import { fields, type Selection, withLine } from "../../src/rollout/selection.js";
import { lineOf, problemFrom, REJECTED, RUNS, referenceParse } from "./support.js";
import { numberTexts } from "./texts.js";

const parse = (text: string | Uint8Array, selection: Selection = true): unknown =>
  parseJson(Buffer.from(text), selection);
const problemIn = (text: string | Uint8Array, selection: Selection = false) =>
  problemFrom(() => parse(text, selection));

describe("numbers", { timeout: 0 }, () => {
  const agrees = (text: string): void => strictEqual(parse(text), referenceParse(text));

  it("equal those of JSON.parse bit for bit", () => {
    fc.assert(fc.property(numberTexts, agrees), { ...RUNS, numRuns: RUNS.numRuns * 10 });
  });

  it("round correctly at and next to the midpoint of two doubles", () => {
    const odd = fc.noBias(fc.bigInt({ min: 2n ** 52n, max: 2n ** 53n - 1n })).map((mantissa) => mantissa * 2n + 1n);
    const property = fc.property(odd, fc.nat(70), fc.integer({ min: 16, max: 20 }), (midpoint, halvings, length) => {
      const exact = String(midpoint * 5n ** BigInt(halvings));
      const kept = exact.slice(0, length);
      for (const step of [-1n, 0n, 1n]) agrees(`${BigInt(kept) + step}e${exact.length - kept.length - halvings}`);
    });
    fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns * 5 });
  });

  it.each([
    "-0",
    "0.0",
    "-0e5",
    "134217727",
    "134217728",
    "1781056401.3862255",
    "5e-324",
    "1e400",
    `0.${"0".repeat(200)}1`,
  ])("include %s", agrees);

  it("stay digits when they are integers that a double cannot hold", () => {
    expect(parse("[9007199254740991, 9007199254740992, -18446744073709551617, 9007199254740993.0]")).toEqual([
      9007199254740991,
      "9007199254740992",
      "-18446744073709551617",
      9007199254740992,
    ]);
  });
});

describe("strings", () => {
  it("treat every ASCII byte, bare or escaped, as JSON.parse does at every offset in a block", () => {
    for (const before of ["", "\\", "\\\\", "\\u00e"]) {
      for (let code = 0; code < 128; code++) {
        for (const padding of [0, 13, 14, 15, 58, 59, 60, 61, 62, 63, 64]) {
          const text = `"${padding > 15 ? "\\n" : ""}${"x".repeat(padding)}${before}${String.fromCharCode(code)}"`;
          const expected = referenceParse(text);
          if (expected === REJECTED) strictEqual(problemIn(text)?.kind, "syntax", text);
          else strictEqual(parse(text), expected);
        }
      }
    }
  });

  it("must be UTF-8 only where they are kept", () => {
    const bytes = Buffer.from('{"a": 1,\n"b": "caf\xe9"}', "latin1");
    expect(parse(bytes, fields({ a: true }))).toEqual({ a: 1 });
    expect(problemIn(bytes, true)).toMatchObject({ kind: "encoding", line: 2, message: "text that is not UTF-8" });
  });
});

describe("selections", () => {
  it("match keys that are written with escapes", () => {
    expect(parse('{"r\\u00e9compense": 1, "x": 2}', fields({ récompense: true }))).toEqual({ récompense: 1 });
  });

  it("let the last of two equal keys win, even if it is dropped", () => {
    expect(parse('{"a": 1, "a": {}, "b": [], "b": 2}', fields({}, "scalar"))).toStrictEqual({ b: 2 });
  });

  it.each([false, true])("treat the names of Object.prototype as ordinary ones (others: %s)", (others) => {
    const selection = fields({ ["__proto__"]: true, constructor: true, toString: false }, others);
    const value = parse('{"__proto__": {"a": 1}}', selection) as object;
    expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
    expect(Object.getOwnPropertyDescriptor(value, "__proto__")?.value).toEqual({ a: 1 });
    expect([value.constructor, value.toString]).toEqual([undefined, undefined]);
  });

  it.each([true, fields({ a: true })])("give the line on which an object starts", (inner) => {
    const text = '[\n{\n"a": 1},\r\n\n{\n"a": 1}, {\n},\n{\n"a": 1}]';
    expect((parse(text, withLine(inner)) as unknown[]).map(lineOf)).toEqual([2, 5, 6, 8]);
  });

  it("can be made anew without end", () => {
    for (let round = 0; round < 100; round++) {
      const named = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`key${index + round}`, false]));
      expect(parse('{"key50": 1, "b": 2}', fields(named, true))).toEqual(round <= 50 ? { b: 2 } : { key50: 1, b: 2 });
    }
  });
});

describe("a document", () => {
  it("may start with a byte order mark", () => {
    expect(parse("\ufeff[NaN, -Infinity]")).toEqual([Number.NaN, Number.NEGATIVE_INFINITY]);
  });

  it("may hold more than the scanner's first memory", () => {
    const rows = Array.from({ length: 150_000 }, (_, index) => ({
      [`key${index % 3000}`]: [`text${index}`, index / 7],
    }));
    const text = JSON.stringify(rows);
    strictEqual(JSON.stringify(parse(text)), text);
  });

  it.each([true, false])("may nest up to the limit (kept: %s)", (selection) => {
    const nested = (depth: number): string => `${'{"a":'.repeat(depth - 1)}[]${"}".repeat(depth - 1)}`;
    expect(problemIn(nested(MAX_DEPTH), selection)).toBeUndefined();
    expect(problemIn(nested(MAX_DEPTH + 1), selection)).toMatchObject({
      kind: "depth",
      message: "nested deeper than 1,000 levels",
    });
  });

  it.each([
    ['{"a":\n ["é",,]}', 2, 'unexpected "," at column 7'],
    ["\ufeff[1]]", 1, 'unexpected "]" at column 4'],
    ['["\x1b"]', 1, "unexpected U+001B at column 3"],
    ["[1]\0", 1, "unexpected U+0000 at column 4"],
    ['["a\nb"]', 1, "the line ends inside a value"],
    ["[\n\ntru", 3, "the text ends inside a value"],
    ["", 1, "the text ends inside a value"],
  ])("%j is refused with its line and cause", (text, line, message) => {
    expect(problemIn(text)).toMatchObject({ kind: "syntax", line, message });
  });
});
