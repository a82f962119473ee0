import fc from "fast-check";
import { expect, it } from "vitest";
import { fitSpec, tune } from "../../src/index.js";
import { field, near, sum, times } from "../records.js";
import { EQUAL, pairsOf } from "./brute-force.js";
import { holds, listOf, reading, scored, tenths } from "./support.js";

const contest = fc
  .tuple(
    listOf(fc.record({ task: fc.nat(2), success: fc.boolean(), a: tenths(0, 1), b: tenths(-1, 1) }), 2, 12),
    tenths(0, 3),
  )
  .map(([run, lead]) => run.map((record) => ({ ...record, c: record.a / 2 + (record.success ? lead : 0) })))
  .filter((run) => pairsOf(run).length > 0);

/** Each pair asks for base + w × slope > 0. */
function rangeByPairs(run, weights, name) {
  const rest = (record) => sum(Object.keys(weights).map((key) => (key === name ? 0 : weights[key] * record[key])));
  let [low, high] = [-Infinity, Infinity];
  for (const [success, failure] of pairsOf(run)) {
    const [base, slope] = [rest(success) - rest(failure), success[name] - failure[name]];
    if (slope > EQUAL) low = Math.max(low, -base / slope);
    else if (slope < -EQUAL) high = Math.min(high, -base / slope);
    else if (base <= EQUAL) return null;
  }
  const onlyFlipsSign = (weights[name] > 0 && high <= EQUAL) || (weights[name] < 0 && low >= -EQUAL);
  return high - low > EQUAL && !onlyFlipsSign ? [low, high].map((end) => (Number.isFinite(end) ? end : null)) : null;
}

// A spec whose weights are all 0 is refused.
const weighting = fc
  .record({ a: tenths(-1, 1), b: tenths(-1, 1), c: tenths(-1, 2) })
  .filter(({ a, b, c }) => a !== 0 || b !== 0 || c !== 0);
const specOf = (weights) => ({ components: Object.entries(weights).map(([name, weight]) => field(name, { weight })) });

it("tune gives the range that the pairs leave, and null only if they leave none of the weight's sign", () => {
  const isExact = async (run, weights) => {
    const { components } = await tune({ ...reading(run), spec: specOf(weights) });
    const expected = Object.keys(weights).map((name) => rangeByPairs(run, weights, name));
    expect(components.map(({ safe_range }) => safe_range)).toEqual(near(expected, 7));
  };
  return holds([contest, weighting], isExact, 200);
});

it("just inside a tuned range there is no inversion or tie, and at its end and beyond there is", () =>
  holds([contest, weighting, fc.nat(2)], async (run, weights, index) => {
    const spec = specOf(weights);
    const { name, safe_range: range, is_safe } = (await tune({ ...reading(run), spec })).components[index];
    const isSafeAt = async (weight) => {
      // The same for a whole group, this term changes no margin, and keeps a spec of zero weights from being refused.
      const components = [...spec.components, field("task")];
      const { metrics } = await scored(run, { components }, { weights: { [name]: weight } });
      return metrics.inversions + metrics.ties === 0;
    };
    expect(await isSafeAt(weights[name])).toBe(is_safe);
    for (const [side, end] of (range ?? []).entries()) {
      const inward = side === 0 ? 1 : -1;
      if (end === null) expect(await isSafeAt(-inward * 1e5)).toBe(true);
      else
        expect([await isSafeAt(end + inward * 1e-5), await isSafeAt(end), await isSafeAt(end - inward * 1e-5)]).toEqual(
          [true, false, false],
        );
    }
  }));

it("spec fit recovers the weights, and leaves out the terms that had none", () => {
  const weight = fc.oneof(
    fc.constant(0),
    fc.integer({ min: -3000, max: 3000 }).map((count) => count / 1000),
  );
  const scale = fc.constantFrom(1, 1, 10, 5000);
  return holds([listOf(fc.tuple(weight, scale), 1, 6), fc.nat()], async (terms, seed) => {
    const draws = fc.sample(fc.noBias(fc.nat(1000)), { seed, numRuns: 30 * terms.length });
    const run = times(30, () => {
      const values = terms.map(([, size]) => (size * draws.pop()) / 1000);
      const metrics = Object.fromEntries(values.map((value, index) => [`m${index}`, value]));
      return { metrics, reward: sum(values.map((value, index) => value * terms[index][0])) };
    });
    const expected = terms.flatMap(([own], index) => (own === 0 ? [] : [[`m${index}`, own]]));
    const fit = await fitSpec(reading(run));
    expect(fit.weights).toEqual(near(Object.fromEntries(expected), 6));
    expect(fit).toMatchObject({ exact: true, unique: true, max_residual: near(0, 5) });
  });
});
