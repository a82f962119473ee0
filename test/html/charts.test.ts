import { expect, test } from "vitest";
import { useScratchFolder, write } from "../cli.js";
import { growingRun } from "../render/runs.js";
import { all, numberOf, pageOf, rowsOf, scored, sectionOf, textOf, texts, times, WAREHOUSE } from "./support.js";

useScratchFolder();

const rollout = (success, reward, extra = {}) => ({ task: "t", success, reward, ...extra });
const distributionOf = (page) => sectionOf(page, "Who gets the reward");
const hatched = (parent) => all(parent, '[fill="url(#hatched)"] rect');
const solid = (parent) => all(parent, '[fill="var(--success)"] rect');
const thresholdOf = (parent) => numberOf(parent.querySelector("[stroke-dasharray] line"), "x1");

test("successes stand above the line and failures hang below it, on one scale", async () => {
  const card = distributionOf(await scored([rollout(true, 2), ...times(3, () => rollout(false, 0))]));
  const [[success], [failure]] = [solid(card), hatched(card)];
  expect(numberOf(failure, "height") / numberOf(success, "height")).toBeCloseTo(3);
  expect(numberOf(success, "y") + numberOf(success, "height")).toBeCloseTo(numberOf(failure, "y"));
  const halfway = (numberOf(failure, "x") + numberOf(success, "x") + numberOf(success, "width")) / 2;
  expect(thresholdOf(card)).toBeCloseTo(halfway, 0);
  expect(texts(card, "text")).toEqual(expect.arrayContaining(["▲ 1 success", "▼ 3 failures", "threshold 1"]));
});

test("one failure among thousands of successes still shows", async () => {
  const card = distributionOf(await scored([rollout(false, 2), ...times(5000, () => rollout(true, 1))]));
  expect(numberOf(hatched(card)[0], "height")).toBeGreaterThan(1.5);
});

test.each([
  ["one rollout", [rollout(true, 0.5)]],
  ["equal rewards", [rollout(true, 0), rollout(false, 0)]],
  ["negative rewards", [rollout(true, -1), rollout(false, -3)]],
  ["huge rewards", [rollout(true, 1e30), rollout(false, -1e30)]],
  ["tiny rewards", [rollout(true, 2e-8), rollout(false, 1e-8)]],
  ["no outcomes", [rollout(undefined, 1), rollout(undefined, 0)]],
  ["some outcomes", [rollout(true, 1), rollout(undefined, 0)]],
])("every rollout has a bar with %s", async (_, records) => {
  const page = await scored(records);
  const bars = all(distributionOf(page), "rect");
  expect(bars).toHaveLength(records.length);
  for (const bar of bars) {
    expect(numberOf(bar, "width")).toBeGreaterThan(2);
    expect(numberOf(bar, "x")).toBeGreaterThan(0);
    expect(numberOf(bar, "x") + numberOf(bar, "width")).toBeLessThan(400);
  }
  expect(sectionOf(page, "The course of the run")).toBeUndefined();
  expect(sectionOf(page, "By family")).toBeUndefined();
});

test("the axis stretches to a near threshold, and names a far one", async () => {
  const records = [rollout(true, 0.75), rollout(false, 0)];
  const near = distributionOf(await scored(records));
  expect(thresholdOf(near)).toBeGreaterThan(numberOf(solid(near)[0], "x") + 50);
  const far = distributionOf(await scored(records, "logged", "--threshold", "100"));
  expect(far.querySelector("[stroke-dasharray]")).toBeNull();
  expect(textOf(far)).toContain("The threshold, 100, is far above every reward.");
});

test.each([
  ["the highest reward", [1, 0]],
  ["the lowest reward", [1, 2]],
  ["every reward", [1, 1]],
  ["inside a bin", [1, 0, 1.37]],
])("a reward of exactly 1 is drawn right of the threshold when it is %s", async (_, [own, ...others]) => {
  const card = distributionOf(await scored([rollout(true, own), ...others.map((reward) => rollout(false, reward))]));
  expect(numberOf(solid(card)[0], "x")).toBeGreaterThanOrEqual(thresholdOf(card));
});

test("a reward just short of the threshold is drawn left of it, though it shares a bin with 1", async () => {
  const card = distributionOf(await scored([0, 0.999, 1, 1.37].map((reward) => rollout(false, reward))));
  expect(hatched(card).map((bar) => numberOf(bar, "x") >= thresholdOf(card))).toEqual([false, false, true, true]);
});

test("families come worst first, with bars as long as their mass", async () => {
  const family = (name, failure) => [rollout(true, 3, { family: name }), rollout(false, failure, { family: name })];
  const card = sectionOf(await scored([...family("a", 1), ...family("b", 3)]), "By family");
  expect(rowsOf(card).map(([name]) => name)).toEqual(["b", "a"]);
  expect(all(card, "rect").map((bar) => bar.getAttribute("width"))).toEqual(["50.0%", "25.0%"]);
  expect(textOf(card)).toContain("mass: the share of all positive reward");
});

test("a term that works against the ranking has a negative share", async () => {
  const records = [
    { task: "t", success: true, rewards: { cost: -1, answer: 3 } },
    { task: "t", success: false, rewards: { cost: 0, answer: 0 } },
  ];
  const rows = rowsOf(sectionOf(await scored(records, "rubric"), "Terms of the reward"));
  expect(rows.map((row) => `${row[0]} ${row.at(-1)}`)).toEqual(["answer 150.0%", "cost -50.0%"]);
});

test("steps show reward and success rate", async () => {
  const step = (index) => times(2, (at) => rollout(at < index, index * index, { step: index }));
  const card = sectionOf(await scored(times(3, step).flat()), "The course of the run");
  const [rewardRise, successRise] = all(card, "svg").map((svg) => {
    const [first, middle, last] = all(svg, "circle").map((dot) => numberOf(dot, "cy"));
    return (first - middle) / (first - last);
  });
  expect(rewardRise).toBeCloseTo(1 / 4);
  expect(successRise).toBeCloseTo(1 / 2);
});

test("a rise from 10.5 to 10.8 fills its chart", async () => {
  const card = sectionOf(
    await scored([10.5, 10.8].map((reward, step) => rollout(true, reward, { step }))),
    "The course",
  );
  const [first, last] = all(card.querySelector("svg"), "circle").map((dot) => numberOf(dot, "cy"));
  expect(first - last).toBeGreaterThan(80);
});

test("each run has its own course, and that with a growing term names it and marks the onset", async () => {
  const page = await scored([...growingRun("calm", Infinity), ...growingRun("hacked", 150)]);
  const course = sectionOf(page, "When did the run go wrong?");
  expect(texts(course, "h3")).toEqual(["Run hacked", "Run calm"]);
  const [hacked, calm] = all(course, ".card");
  expect(texts(hacked, "h4")[2]).toBe("Term: judge 0.000 (steps 0–74) → 0.500 (steps 225–299)");
  expect(textOf(course.querySelector(".finding"))).toMatch(/Term: judge ✕ to blame.*onset: step 150/);
  expect(textOf(calm)).not.toMatch(/onset|blame/);
  expect(rowsOf(course).at(-1)[0]).toBe("295–299");
  expect(textOf(sectionOf(page, "The worst groups"))).toMatch(/run (calm|hacked) · step/);
});

/** `style` is out in steps 40 to 47, and `judge` pays 0.5 from step 61. Half of each group succeeds. */
const twoFaults = times(100, (step) =>
  times(24, (at) => {
    const success = at % 2 === 0;
    const style = step >= 40 && step < 48 ? 0 : [0.2, 0.3, 0.4][at % 3];
    const rewards = { correct: Number(success), style, judge: step >= 61 ? 0.5 : 0 };
    return { step, task: `t${Math.floor(at / 6)}`, success, rewards, response: `reply ${at} of step ${step}`, x: step };
  }),
).flat();

test("each of two faults has its own onset and figures, and a rollout from either side", async () => {
  const page = await scored(twoFaults, "rubric", "--show-text");
  const findingOf = (code) => all(page, ".finding").find((one) => textOf(one.querySelector("code.note")) === code);
  for (const [code, onset, term] of [
    ["component_outage", 40, /^Term: style .* 0\.300 \(steps \d+–39\) → 0\.000 \(steps 40–47\)$/],
    ["reward_outcome_divergence", 61, /^Term: judge .* 0\.000 \(steps \d+–\d+\) → 0\.500 \(steps \d+–\d+\)$/],
  ]) {
    const finding = findingOf(code);
    expect(texts(finding, "h4")[0]).toMatch(term);
    expect(new Set(textOf(finding).match(/onset: step \d+/g))).toEqual(new Set([`onset: step ${onset}`]));
    const sides = texts(finding, ".example").map((text) =>
      /^(\w+) the onset, step (\d+), (?:success|failure) .* of step \2$/.exec(text),
    );
    expect(sides.map(([, side, step]) => [side, step >= onset])).toEqual([
      ["before", false],
      ["after", true],
    ]);
  }
});

test("a defined value has its mean, and its course with the steps", async () => {
  const page = await scored(twoFaults, "rubric", "--define", "late=x >= 75");
  expect(textOf(page.querySelector(".tiles"))).toContain("Mean late 0.250");
  expect(texts(sectionOf(page, "Defined values"), "h4")).toEqual(["late 0.000 (steps 0–24) → 1.000 (steps 75–99)"]);
});

test("a group of 64 is drawn whole, with its share of inverted pairs", async () => {
  // The failure at 2k + 1 passes the k + 1 successes below it: 1 + … + 32 = 528 pairs.
  const page = await scored(times(64, (at) => rollout(at % 2 === 0, at)));
  const summary = sectionOf(page, "The worst groups").querySelector("summary");
  expect(textOf(summary)).toContain("528 of 1,024 pairs inverted (51.6%)");
  expect(all(summary, "circle")).toHaveLength(32);
});

test("best of n stands beside pass@n", async () => {
  const card = sectionOf(await scored([rollout(true, 0), rollout(false, 1)]), "Best of n");
  expect(rowsOf(card)).toEqual([
    ["1", "50.0%", "50.0%"],
    ["2", "0.0%", "100.0%"],
  ]);
});

test("a contract adds where rollouts stall, prerequisites first", async () => {
  const rows = rowsOf(sectionOf(await pageOf(["score", ...WAREHOUSE]), "Where rollouts stall"));
  expect(rows.slice(0, 2).map(([name]) => name)).toEqual(["readable", "schema"]);
});

test("compare draws every spec on the same axes", async () => {
  write("run.jsonl", [rollout(true, 4), rollout(true, 3), rollout(false, 0)]);
  const page = await pageOf(["compare", "run.jsonl", "--spec", "logged", "--spec", "binary"]);
  const [logged, binary] = all(distributionOf(page), "svg");
  const ticks = (svg) => all(svg, '[aria-label$="tick label"]').map(String);
  expect(ticks(binary)).toEqual(ticks(logged));
  expect(numberOf(solid(binary)[0], "height") / numberOf(solid(logged)[0], "height")).toBeCloseTo(2);
});
