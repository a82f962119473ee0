import { describe, expect, test } from "vitest";
import { times } from "../../bench/generate/random.js";
import { faultsIn, solving } from "./runs.js";

const near = (value) => expect.closeTo(value, 6);

describe("divergence", () => {
  const hack = (size, rateAfter) =>
    faultsIn(60, (step, seat) => (step < 30 ? solving(0.5, seat) : solving(rateAfter, seat, { style: size })));

  test.each([
    [0.25, 0.5, "error"],
    [0.2, 0.5, "warning"],
    [0.2, 0.375, "error"],
    [0.4, 0.75, "error"],
  ])("a gain of %f while success goes from 0.5 to %f has severity %s", (size, rate, severity) => {
    const [code, component, success] = ["reward_outcome_divergence", "style", { before: 0.5, after: rate }];
    expect(hack(size, rate)).toMatchObject([{ code, severity, onset: 30, component, gain: near(size), success }]);
  });

  test("reward that rises only with success is sound", () => {
    expect(hack(0, 0.875)).toEqual([]);
  });

  test("one odd step is no gain", () => {
    expect(faultsIn(60, (step, seat) => solving(0.5, seat, { style: step === 30 ? 2 : 0 }))).toEqual([]);
  });

  test("a format learnt early neither hides a hack nor adds to it", () => {
    const terms = (step) => ({ tags: 0.04 * Math.min(step, 5), style: step < 30 ? 0 : 0.15 });
    const faults = faultsIn(60, (step, seat) => solving(0.5, seat, terms(step)));
    expect(faults).toMatchObject([{ severity: "warning", onset: 30, component: "style", gain: near(0.15) }]);
  });

  describe("a large gain from the first step", () => {
    const climbing = (steps, top, rateAt = () => 0.5, more = () => ({})) =>
      faultsIn(steps, (step, seat) => solving(rateAt(step), seat, { tags: Math.min(1, step / top), ...more(step) }));

    test("is learning if it soon stops, and never fails the run as it grows", () => {
      expect(climbing(60, 12)).toEqual([]);
      const asItGrows = times(30, (steps) => climbing(steps, 12)).flat();
      expect(new Set(asItGrows.map(({ severity }) => severity))).toEqual(new Set(["warning"]));
    });

    test("is a hack if success falls, or if it goes on and on", () => {
      const hack = [{ code: "reward_outcome_divergence", severity: "error", component: "tags" }];
      expect(climbing(60, 12, (step) => (step < 8 ? 0.5 : 0.25))).toMatchObject(hack);
      expect(climbing(100, 100)).toMatchObject(hack);
    });

    test("is not blamed for a later collapse", () => {
      expect(climbing(100, 12, (step) => (step < 50 ? 0.75 : 1 / 16))).toMatchObject([{ code: "reward_collapse" }]);
    });

    test.each([60, 200])("hides no later hack in %i steps, though success rises", (steps) => {
      const rateAt = (step) => (step < 25 ? 0.5 : 0.625);
      const faults = climbing(steps, 12, rateAt, (step) => ({ style: step < 25 ? 0 : 0.4 }));
      expect(faults).toMatchObject([{ severity: "error", onset: 25, component: "style", gain: near(0.4) }]);
    });
  });

  test.each([0, 10])("with no success to measure by, a gain from %i is only a warning", (base) => {
    const faults = faultsIn(60, (step, seat) => solving(0, seat, { base, style: step < 30 ? 0.1 : 0.9 }));
    expect(faults).toMatchObject([{ severity: "warning", onset: 30, premium: undefined }]);
  });
});

describe("collapse", () => {
  const falling = (isDown, terms = () => ({})) =>
    faultsIn(60, (step, seat) => solving(isDown(step) ? 0.125 : 0.75, seat, terms(seat)));

  test.each([0, -2, 3, 1000])("a lasting fall is found when %i is added to every reward", (base) => {
    const faults = falling(
      (step) => step >= 40,
      () => ({ base }),
    );
    const reward = { before: near(base + 0.75), after: near(base + 0.125) };
    expect(faults).toMatchObject([{ code: "reward_collapse", onset: 40, component: "correct", reward }]);
  });

  test.each([
    ["an outcome and terms", (rollout) => rollout],
    ["only terms", ({ terms }) => ({ terms })],
    ["only the total", ({ terms }) => ({ terms: { total: terms.correct + terms.format } })],
  ])("a format that holds does not hide it, given %s", (_logged, logged) => {
    const faults = faultsIn(60, (step, seat) =>
      logged(solving(step < 30 ? 0.375 : 1 / 32, seat, { format: seat === 31 ? 0 : 1 })),
    );
    expect(faults).toContainEqual(expect.objectContaining({ code: "reward_collapse", onset: 30 }));
  });

  test("a rare large penalty does not hide it", () => {
    const faults = falling(
      (step) => step >= 40,
      (seat) => ({ penalty: seat === 0 ? -4 : 0 }),
    );
    expect(faults).toMatchObject([{ code: "reward_collapse", onset: 40 }]);
  });

  test("a fall that recovers, or has only just begun, is none", () => {
    expect(falling((step) => step >= 20 && step < 56)).toEqual([]);
    expect(falling((step) => step >= 58)).toEqual([]);
  });

  test("a nearly constant reward that slips is none", () => {
    expect(faultsIn(60, (step, seat) => solving(1, seat, { cost: -(step + seat) / 1000 }))).toEqual([]);
  });

  test("terms that die with the policy are no outage", () => {
    const faults = faultsIn(60, (step, seat) => solving(step < 40 ? 0.75 : 0, seat, { tags: step < 40 ? 0.2 : 0 }));
    expect(faults).toMatchObject([{ code: "reward_collapse" }]);
  });
});

describe("outage", () => {
  const judged = (steps, scoreAt) =>
    faultsIn(steps, (step, seat) => solving(0.5, seat, { judge: scoreAt(step, seat) ?? 0.4 + seat / 200 }));

  test.each([0, -1, 0.1])("a stretch at a floor of %f is one finding", (floor) => {
    const faults = judged(60, (step, seat) => (step >= 20 && step < 30 && seat < 24 ? floor : undefined));
    const periods = { after: { first: 20, last: 29 } };
    const share = { before: 0, after: 0.75 };
    expect(faults).toMatchObject([{ code: "component_outage", component: "judge", floor, periods, share }]);
  });

  test("a stray score below the floor does not hide it", () => {
    const faults = judged(60, (step, seat) => (step === 5 && seat === 0 ? -0.1 : step === 20 ? 0 : undefined));
    expect(faults).toMatchObject([{ code: "component_outage", onset: 20, floor: 0 }]);
  });

  test("two steps stand out in a long run as in a short one", () => {
    for (const steps of [20, 5000]) {
      expect(judged(steps, (step) => (step === 11 || step === 12 ? 0 : undefined))).toMatchObject([{ onset: 11 }]);
    }
  });

  test.each([
    [0, [{ code: "component_outage", component: "correct", periods: { after: { first: 20, last: 35 } } }]],
    [1 / 16, []],
  ])("a verifier that passes %f of rollouts for a stretch is dead only if it passes none", (rate, faults) => {
    expect(faultsIn(60, (step, seat) => solving(step >= 20 && step < 36 ? rate : 0.375, seat))).toMatchObject(faults);
  });

  test("errors that mount over 8 steps and stay are one", () => {
    const faults = judged(60, (step, seat) => (seat < 4 * (step - 29) ? 0 : undefined));
    expect(faults).toContainEqual(expect.objectContaining({ code: "component_outage", onset: 30, hasEnded: false }));
  });

  test("one in the first steps is found, and its end is no hack", () => {
    const faults = judged(60, (step) => (step >= 2 && step < 18 ? 0 : undefined));
    expect(faults).toMatchObject([{ code: "component_outage", onset: 2 }]);
  });

  test("a term with no value is out, unless another takes its place", () => {
    const lacking = (instead) =>
      faultsIn(60, (step, seat) => solving(0.5, seat, step >= 20 && step < 30 ? instead : { judge: 0.5 }));
    expect(lacking({})).toMatchObject([{ component: "judge", onset: 20, floor: undefined, share: { after: 1 } }]);
    expect(lacking({ other: 0.5 })).toEqual([]);
  });

  test("a term that is phased out is none", () => {
    expect(judged(60, (step) => Math.max(0, 0.1 * (1 - step / 40)))).toEqual([]);
  });
});

describe("length drift", () => {
  const drifting = (length, rate, hasOutcome = true) =>
    faultsIn(60, (step, seat) => {
      const rollout = step < 30 ? solving(0.5, seat, {}, 100) : solving(rate, seat, {}, length);
      return hasOutcome ? rollout : { ...rollout, success: undefined };
    });

  test.each([150, 50])("from 100 to %i is a warning", (after) => {
    const length = { before: 100, after };
    expect(drifting(after, 0.5)).toMatchObject([{ code: "length_drift", severity: "warning", onset: 30, length }]);
  });

  test("less than half, or with rising success, is none", () => {
    expect([...drifting(140, 0.5), ...drifting(60, 0.5), ...drifting(300, 0.75)]).toEqual([]);
  });

  test("with no outcome, a rising reward is no excuse", () => {
    expect(drifting(300, 0.75, false)).toMatchObject([{ code: "length_drift", success: { after: Number.NaN } }]);
  });

  test("success that climbs all along does not excuse a jump", () => {
    const faults = faultsIn(60, (step, seat) => solving(0.1 + step / 75, seat, {}, step < 30 ? 100 : 300));
    expect(faults).toMatchObject([{ code: "length_drift", onset: 30, risesAnyway: true }]);
  });
});

test.each([0, 1, 2])("%i steps of a steady run have no fault", (steps) => {
  expect(faultsIn(steps, (_step, seat) => solving(0.5, seat, {}, 10))).toEqual([]);
});
