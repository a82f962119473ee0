import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJson } from "../../src/read/json/parse.js";
import { DEFERRED, decoded } from "../../src/read/transcript.js";
import { readChecks, selectChecks } from "../../src/rollout/checks.js";
import { fields, Tally } from "../../src/rollout/selection.js";
import { canonical, problemFrom, REJECTED, RUNS, readAll, referenceParse, select, sourceOf } from "./support.js";
import { damaged, jsonTexts, selections } from "./texts.js";

const measured = { ...fields({}), strings: "measured" };
const everyString = { ...measured, others: { ...measured, others: { ...measured, others: true } } };

describe("values that are left in the input", () => {
  it.each([
    ["deferred", fields({}, DEFERRED)],
    ["measured", everyString],
  ])("decode to what JSON.parse gives, and are refused where it refuses: %s", (_, selection) => {
    const property = fc.property(damaged(jsonTexts(true)), (text) => {
      const expected = referenceParse(text);
      const parse = () => parseJson(Buffer.from(text), selection);
      if (expected === REJECTED) return void expect(problemFrom(parse)?.kind).toBe("syntax");
      const value = parse();
      parseJson(Buffer.from(JSON.stringify("x".repeat(text.length))), true);
      expect(canonical(decoded(value))).toEqual(canonical(expected));
    });
    fc.assert(property, RUNS);
  });

  it("give the start of a string, however it is escaped", () => {
    const pieces = fc.constantFrom("a", "u", "é", "😀", "\\\\", "\\n", '\\"', "\\u00e9", "\\ud83d\\ude00");
    const property = fc.property(fc.array(pieces, { maxLength: 60, size: "max" }), fc.nat(12), (parts, length) => {
      const json = `"${parts.join("")}"`;
      expect(parseJson(Buffer.from(json), measured).head(length)).toBe(JSON.parse(json).slice(0, length));
    });
    fc.assert(property, RUNS);
  });

  it("throw once their record has been let go", async () => {
    const { values } = await readAll(sourceOf('"text"'), { selection: measured });
    expect(() => String(values[0])).toThrow("let go");
  });
});

describe("a tally", () => {
  const elementsOf = ({ values, counts }) => values.flatMap((value, index) => Array(counts[index]).fill(value));

  it("has the elements of the array, each as often", () => {
    const objects = fc
      .array(jsonTexts(true), { minLength: 1, maxLength: 24 })
      .map((all) => all.map((t) => `{"a":${t}}`));
    const arrays = objects.chain((pool) => fc.array(fc.constantFrom(...pool), { maxLength: 50, size: "max" }));
    const property = fc.property(arrays, selections, (elements, inner) => {
      const selection = fields({ a: inner });
      const tally = parseJson(Buffer.from(`[${elements}]`), { ...selection, tallied: true });
      const sorted = (values) => values.map((value) => JSON.stringify(sortedKeys(value))).sort();
      expect(sorted(elementsOf(tally))).toEqual(sorted(select(referenceParse(`[${elements}]`), selection)));
    });
    fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 4 });
  });

  it("keeps equal elements once", () => {
    const tests = ["passed", "failed", "passed"].map((status, name) => ({ name, status }));
    expect(parseJson(Buffer.from(JSON.stringify(tests)), { ...fields({ status: true }), tallied: true })).toEqual(
      new Tally([{ status: "passed" }, { status: "failed" }], [2, 1]),
    );
  });
});

describe("a coarse number", () => {
  const coarse = fields({ time: { ...fields({}, true), coarse: true }, exact: true });

  it("keeps its sign and whether it is 0, and leaves its neighbour exact", () => {
    const property = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (number) => {
      const json = JSON.stringify({ time: number, exact: number });
      const { time, exact } = parseJson(Buffer.from(json), coarse);
      expect([Math.sign(Number(time)), exact]).toEqual([Math.sign(JSON.parse(json).time), referenceParse(json).exact]);
    });
    fc.assert(property, RUNS);
  });

  it.each(["1e-400", "12.5E-999", "0.0"])("is 0 if it is written %s", (number) => {
    expect(parseJson(Buffer.from(`{"time":${number}}`), coarse).time).toBe(0);
  });

  it.each(["1.", "12e", "1x"])("is still refused if it is written %s", (number) => {
    expect(problemFrom(() => parseJson(Buffer.from(`{"time":${number}}`), coarse))?.kind).toBe("syntax");
  });

  it("lets tests that differ only in their times count as one, but for one that never stopped", () => {
    const tests = [1750000000.25, 1750000001.5, 0].map((stop) => ({ status: "passed", start: 1749999999.125, stop }));
    const tally = parseJson(Buffer.from(JSON.stringify(tests)), selectChecks(false));
    expect(tally.counts).toEqual([2, 1]);
    expect(readChecks(tally, undefined)).toMatchObject({ passed: 2, ran: 3 });
  });
});

function sortedKeys(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(sortedKeys);
  const members = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return members.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, inner]) => [key, sortedKeys(inner)]);
}
