import fc from "fast-check";
import { expect, it } from "vitest";
import { barFor, Comparison, evidenceOf } from "../../src/behaviours/comparison.js";
import { keptTextOf } from "../../src/behaviours/kept-text.js";
import { forEachPhrase } from "../../src/behaviours/phrases.js";
import { tokensOf } from "../../src/behaviours/tokens.js";
import { near, sum, times } from "../records.js";

const permutations = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, at) => permutations(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

it("has the moments that every shuffle of the values gives", () => {
  const unit = fc.record({ value: fc.integer({ min: 0, max: 9 }), has: fc.boolean() });
  fc.assert(
    fc.property(fc.array(unit, { minLength: 2, maxLength: 6 }), (units) => {
      const values = units.map(({ value }) => value);
      const mean = sum(values) / values.length;
      const statistic = (order) => sum(order.map((value, at) => (units[at].has ? value - mean : 0)));
      const all = permutations(values).map(statistic);
      const moment = (power) => sum(all.map((one) => one ** power)) / all.length;
      const score = { sum: 0, variance: 0, thirdMoment: 0, groupVariance: 0, degreesOfFreedom: 0 };
      const comparison = new Comparison(units.length, { value: (at) => values[at], unit: Number, stratum: () => 0 });
      comparison.addTo(
        score,
        Int32Array.from(units.keys()).filter((at) => units[at].has),
      );
      expect(score).toMatchObject(near({ sum: statistic(values), variance: moment(2), thirdMoment: moment(3) }, 6));
    }),
    { seed: 1 },
  );
});

it("does not overrate a rare phrase on a rare success", () => {
  // The one success of each of 4 groups of 8 has it: a chance of 1 in 4,096, which is z = 3.49. Mean and variance say 5.29.
  const comparison = new Comparison(32, {
    value: (at) => Number(at % 8 === 0),
    unit: Number,
    stratum: (at) => at >> 3,
  });
  expect(evidenceOf([comparison], Int32Array.of(0, 8, 16, 24))).toBeLessThan(4.2);
});

it("takes a group as one piece of evidence, however large", () => {
  const evidenceIn = (size) => {
    const design = {
      value: (at) => at % 2,
      unit: Number,
      stratum: (at) => Math.floor(at / size),
      strataAreGroups: true,
    };
    return evidenceOf([new Comparison(9 * size, design)], Int32Array.from(times((9 * size) / 2, (at) => 2 * at + 1)));
  };
  expect(evidenceIn(400)).toBeCloseTo(evidenceIn(8));
});

it("sets the bar at the normal quantile", () => {
  // From tables: 4.265 leaves 1e-5 in one tail, and 5.199 leaves 1e-7.
  expect([barFor(1e3, 0.01), barFor(1e5, 0.01)]).toEqual(near([4.265, 5.199], 1));
});

it("visits the phrases that a plain count finds", () => {
  const turn = fc.array(fc.constantFrom("a", "bb", "c", "->"), { maxLength: 8 });
  fc.assert(
    fc.property(fc.array(fc.array(turn, { maxLength: 3 }), { minLength: 1, maxLength: 8 }), (rollouts) => {
      const expected = new Map();
      for (const [rollout, turns] of rollouts.entries()) {
        const grams = turns.flatMap((words) =>
          words.flatMap((_, at) =>
            times(Math.min(4, words.length - at), (more) => words.slice(at, at + more + 1).join(" ")),
          ),
        );
        for (const gram of new Set(grams)) expected.set(gram, [...(expected.get(gram) ?? []), rollout]);
      }
      const kept = rollouts.map((turns) =>
        keptTextOf(turns.map((words) => ({ source: "transcript", text: words.join(" ") }))),
      );
      const visited = new Map();
      forEachPhrase(tokensOf(kept), 2, (carriers, spell) => Boolean(visited.set(spell(), [...carriers])));
      expect(visited).toEqual(new Map([...expected].filter(([, carriers]) => carriers.length >= 2)));
    }),
    { seed: 1 },
  );
});
