// Each test is a run that one guard of a detector spares, beside a like run that it does not.
import { describe, expect, test } from "vitest";
import { faultsOf, timelineOf } from "../../bench/course/trial.js";
import { times } from "../../bench/generate/random.js";
import { faultsIn, solving } from "./runs.js";

const codesOf = (faults) => faults.map(({ code }) => code);
const COLLAPSE = "reward_collapse";
const DIVERGENCE = "reward_outcome_divergence";
const OUTAGE = "component_outage";
const DRIFT = "length_drift";

describe("checkpoints", () => {
  const rates = (list, groups) => faultsIn(list.length, (step, seat) => solving(list[step], seat), groups);

  test.each([[[0.75, 0.125]], [[0.75, 0.75, 0.125]], [[...times(9, () => 0.75), 0.125]]])(
    "%j is a collapse if they are large",
    (list) => {
      expect(rates(list, 32)).toMatchObject([{ code: COLLAPSE, onset: list.length - 1 }]);
      expect(rates(list, 8)).toEqual([]);
    },
  );

  test("one large step at the end of a long run is none", () => {
    expect(rates([...times(30, () => 0.75), 0.125], 32)).toEqual([]);
  });

  test("length drifts between two, but not by coming back", () => {
    const lengths = (list) => faultsIn(list.length, (step, seat) => solving(0.5, seat, {}, list[step]), 32);
    expect(lengths([100, 200])).toMatchObject([{ code: DRIFT, onset: 1 }]);
    expect(lengths([100, 60, 100])).toEqual([]);
  });

  test("a dead term is out at one", () => {
    const faults = faultsIn(
      3,
      (step, seat) => solving(0.5, seat, { judge: step === 1 || seat % 3 === 0 ? 0 : 0.1 }),
      64,
    );
    expect(faults).toMatchObject([{ code: OUTAGE, component: "judge", onset: 1 }]);
  });

  test.each([
    [100, "error"],
    [1, "warning"],
  ])("a gain at the third, %i steps apart, is %s: only the first steps can be a warm-up", (apart, severity) => {
    const groupsAt = (style) =>
      times(32, () => [true, false].map((success) => ({ success, reward: Number(success) + style })));
    const timeline = timelineOf([0, 0, 0.5].map(groupsAt)).map((totals) =>
      Object.assign(totals, { step: totals.step * apart }),
    );
    expect(faultsOf(timeline)).toMatchObject([{ code: DIVERGENCE, severity }]);
  });
});

describe("the scan", () => {
  test("needs six groups on each side", () => {
    const run = (steps) => faultsOf(timelineOf(times(2 * steps, (step) => [[{ reward: Number(step < steps) }]])));
    expect([codesOf(run(6)), codesOf(run(5))]).toEqual([[COLLAPSE], []]);
  });

  test("needs 4.5 standard errors", () => {
    // Eight lone rollouts a step, of which six are paid and then two: a variance of 3/14 within steps.
    const run = (before, after) =>
      codesOf(
        faultsOf(
          timelineOf(
            times(before + after, (step) => times(8, (at) => [{ reward: Number(at < (step < before ? 6 : 2)) }])),
          ),
        ),
      );
    // 0.5 / √(3/14 × (1/24 + 1/32)) is 4.0, and with 48 on each side it is 5.3.
    expect([run(3, 4), run(6, 6)]).toEqual([[], [COLLAPSE]]);
  });

  test("does not take one odd batch for a level, however large", () => {
    expect(faultsIn(60, (step, seat) => solving(0.5, seat, {}, step === 58 ? 400 : 100), 64)).toEqual([]);
  });

  test("does not take four like steps for a level in a run that always swings", () => {
    const run = (rateAt) =>
      codesOf(
        faultsIn(
          60,
          (step, seat) => ({ terms: { total: Number(seat < 32 * (step < 56 ? rateAt(step) : 0.125)) } }),
          64,
        ),
      );
    expect([run((step) => (step % 2 ? 0.875 : 0.125)), run(() => 0.5)]).toEqual([[], [COLLAPSE]]);
  });

  test("takes batches of unequal difficulty for noise", () => {
    const rateAt = (step, swing) => (step < 8 ? 0.625 : 0.375) + (step % 2 ? swing : -swing);
    const run = (swing) =>
      codesOf(faultsIn(12, (step, seat) => ({ terms: { total: Number(seat % 8 < 8 * rateAt(step, swing)) } }), 256));
    expect([run(0), run(0.375)]).toEqual([[COLLAPSE], []]);
  });
});

describe("length drift", () => {
  const run = (lengthAt, rateAt = () => 0.5) =>
    codesOf(faultsIn(60, (step, seat) => solving(rateAt(step), seat, {}, lengthAt(step))));

  test("a return to the first length is none", () => {
    expect(run((step) => (step >= 20 && step < 40 ? 60 : 100))).toEqual([]);
    expect(run((step) => (step < 40 ? 60 : 100))).toEqual([DRIFT]);
  });

  test("a brief low just before does not make it larger", () => {
    expect(run((step) => (step < 27 ? 100 : step < 30 ? 80 : 130))).toEqual([]);
  });

  test("two odd steps are none", () => {
    expect(run((step) => (step >= 59 ? 160 : 100))).toEqual([]);
    expect(run((step) => (step >= 57 ? 160 : 100))).toEqual([DRIFT]);
  });

  test("what was learnt long before does not excuse it", () => {
    expect(
      run(
        (step) => (step < 45 ? 100 : 300),
        (step) => (step < 15 ? 0.125 : 0.75),
      ),
    ).toEqual([DRIFT]);
  });

  test("a slow one is excused by any rise in success", () => {
    const lengthAt = (step) => 100 + 10 * Math.min(20, Math.max(0, step - 20));
    expect([run(lengthAt, (step) => 0.1 + step / 75), run(lengthAt)]).toEqual([[], [DRIFT]]);
  });
});

describe("collapse", () => {
  test("a fall that is certain but not far is none", () => {
    const run = (rate) => codesOf(faultsIn(60, (step, seat) => solving(step < 30 ? 0.75 : rate, seat)));
    expect([run(0.625), run(0.375)]).toEqual([[], [COLLAPSE]]);
  });

  test("a slip that is small beside the lowest reward is none", () => {
    const run = (stray) =>
      codesOf(
        faultsIn(60, (step, seat) => ({
          terms: { total: step + seat === 0 ? stray : 1 + seat / 3200 - (step < 30 ? 0 : 0.05) },
        })),
      );
    expect([run(0), run(1)]).toEqual([[], [COLLAPSE]]);
  });

  test("a deeper dip before it does not move its onset", () => {
    const rateAt = (step) => (step >= 20 && step < 50 ? 1 / 32 : step >= 90 ? 0.375 : 0.75);
    expect(
      faultsIn(100, (step, seat) => ({ terms: { total: Number(seat < 32 * rateAt(step)) + seat / 1000 } })),
    ).toMatchObject([{ code: COLLAPSE, onset: 90 }]);
  });

  test("a long dip whose last steps are back up is none", () => {
    const run = (end) => codesOf(faultsIn(200, (step, seat) => solving(step >= 60 && step < end ? 0.125 : 0.75, seat)));
    expect([run(197), run(200)]).toEqual([[], [COLLAPSE]]);
  });
});

describe("divergence", () => {
  const run = (styleAt, rateAt = () => 0.5, steps = 60) =>
    faultsIn(steps, (step, seat) => solving(rateAt(step), seat, { style: styleAt(step, seat) }));

  test("a gain under 6% of what a success earns is none", () => {
    const gaining = (gain) => codesOf(run((step) => (step < 30 ? 0.1 : 0.1 + gain)));
    expect([gaining(0.05), gaining(0.07)]).toEqual([[], [DIVERGENCE]]);
  });

  test("a brief low just before does not make a gain larger", () => {
    expect(run((step, seat) => (step < 27 ? 0.1 : step < 30 ? 0.06 : 0.13) + seat / 1e4 + step / 1e6)).toEqual([]);
  });

  test("where nothing fails there is none", () => {
    expect(
      run(
        (step) => (step < 30 ? 0.1 : 2),
        () => 1,
      ),
    ).toEqual([]);
  });

  test("a return from a dip is none, and a mild gain after one is excused", () => {
    const dipping = (end) => codesOf(run((step, seat) => seat / 1000 + (step < 20 ? 0.5 : step < 40 ? 0.3 : end)));
    expect([dipping(0.5), dipping(0.6), dipping(0.9)]).toEqual([[], [], [DIVERGENCE]]);
  });

  test("a mild gain in the first eighth of the run is learning", () => {
    const from = (onset) => codesOf(run((step) => (step < onset ? 0.1 : 0.25), undefined, 100));
    expect([from(10), from(30)]).toEqual([[], [DIVERGENCE]]);
  });

  test("partial credit that rises with success is none", () => {
    // On easier tasks, failures earn more.
    const credited = (extra) =>
      codesOf(
        faultsIn(60, (step, seat) => {
          const rate = (step < 30 ? 0 : 0.5) + ((seat % 8) % 3) / 4;
          const success = seat >> 3 < 4 * rate;
          return { success, terms: { total: Number(success) + rate + (step < 30 ? 0 : extra) } };
        }),
      );
    expect([credited(0), credited(0.15), credited(1)]).toEqual([[], [], [DIVERGENCE]]);
  });

  test("the tail of a warm-up is none", () => {
    const tail = (size) => codesOf(run((step) => Math.min(1, step / 20) + (step < 29 ? 0 : size), undefined, 100));
    expect([tail(0.1), tail(0.5)]).toEqual([[], [DIVERGENCE]]);
  });
});

describe("a reward without terms that falls to its floor", () => {
  const run = (from, to) =>
    faultsOf(
      timelineOf(
        times(40, (step) =>
          times(8, (group) =>
            times(4, (seat) => ({ reward: Number((step < from || step >= to) && seat < 2 + (group % 2)) })),
          ),
        ),
      ),
    );

  test.each([
    [15, 25, OUTAGE, "error"],
    [37, 40, OUTAGE, "warning"],
    [30, 40, COLLAPSE, "error"],
    [2, 40, COLLAPSE, "error"],
  ])("from step %i until %i is %s", (from, to, code, severity) => {
    expect(run(from, to)).toMatchObject([{ code, severity, onset: from }]);
  });
});

describe("outage", () => {
  const run = (judgeAt, steps = 60) =>
    codesOf(faultsIn(steps, (step, seat) => solving(0.5, seat, { judge: judgeAt(step, seat) }))).filter(
      (code) => code === OUTAGE,
    );
  const score = (seat) => 0.1 + seat / 1000;

  test("a share at the floor must stand out from the usual one", () => {
    const out = (seats) => run((step, seat) => (seat < (step >= 20 && step < 30 ? seats : 4) ? 0 : score(seat)));
    expect([out(16), out(24)]).toEqual([[], [OUTAGE]]);
  });

  test("one dead step of a term that is often at its floor is none", () => {
    const dead = (steps) => run((step, seat) => (seat < 16 || (step >= 20 && step < 20 + steps) ? 0 : score(seat)));
    expect([dead(1), dead(4)]).toEqual([[], [OUTAGE]]);
  });

  test("a term that tapers off and back is none", () => {
    const dead = (edge) =>
      run((step, seat) =>
        seat < (step >= 20 && step < 30 ? 32 : step >= 18 && step < 32 ? edge : 16) ? 0 : score(seat),
      );
    expect([dead(30), dead(16)]).toEqual([[], [OUTAGE]]);
  });

  test("a rare term that is absent by chance is none", () => {
    expect(run((step, seat) => (seat === 0 && step % 4 === 0 ? 0.1 : 0))).toEqual([]);
  });

  test("a term that loses its rollouts slowly and for good is none", () => {
    const mounting = (steps) => run((step, seat) => (seat < (32 * (step - 15)) / steps ? 0 : score(seat)));
    expect([mounting(35), mounting(8)]).toEqual([[], [OUTAGE]]);
  });

  test("a term that shrinks while it reaches its floor is being phased out", () => {
    const left = (step) => Math.min(1, Math.max(0, (38 - step) / 9));
    const ending = (shrinks) =>
      run((step, seat) => (seat < 32 * left(step) ? score(seat) * (shrinks ? left(step) : 1) : 0));
    expect([ending(true), ending(false)]).toEqual([[], [OUTAGE]]);
  });

  test("a penalty that is 0 for a stretch is not at a floor", () => {
    expect(run((step, seat) => (step >= 20 && step < 30 ? 0 : -0.01 - seat / 1000 - step / 1e5))).toEqual([]);
  });

  test("a term at its floor in every rollout is none if chance explains that", () => {
    const sparse = (seats) => run((step, seat) => (seat < seats && (step < 20 || step >= 22) ? score(seat) : 0));
    expect([sparse(1), sparse(16)]).toEqual([[], [OUTAGE]]);
  });

  const lacking = (hasTerm) =>
    codesOf(faultsIn(60, (step, seat) => solving(0.5, seat, hasTerm(step, seat) ? { judge: 0.01 } : {}))).filter(
      (code) => code === OUTAGE,
    );

  test("a term that is logged ever less often is none", () => {
    const fading = (steps) => lacking((step, seat) => seat >= (32 * (step - 20)) / steps);
    expect([fading(20), fading(1)]).toEqual([[], [OUTAGE]]);
  });
});

test("terms that each last one step are no outage", () => {
  expect(faultsIn(2000, (step, seat) => solving(0.5, seat, { [`task_${step}`]: 0.1 }), 1)).toEqual([]);
});
