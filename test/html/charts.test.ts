import { expect, test } from "vitest";
import { useScratchFolder, write } from "../cli.js";
import { all, numberOf, pageOf, scored, sectionOf, textOf, texts, times, WAREHOUSE } from "./support.js";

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
  expect(sectionOf(page, "Over training steps")).toBeUndefined();
  expect(sectionOf(page, "Failure reward mass by family")).toBeUndefined();
});

test("the axis stretches to a near threshold, and names a far one", async () => {
  const records = [rollout(true, 0.75), rollout(false, 0)];
  const near = distributionOf(await scored(records));
  expect(thresholdOf(near)).toBeGreaterThan(numberOf(solid(near)[0], "x") + 50);
  const far = distributionOf(await scored(records, "logged", "--threshold", "100"));
  expect(far.querySelector("[stroke-dasharray]")).toBeNull();
  expect(textOf(far)).toContain("The threshold, 100, is far above every reward.");
});

test("families come worst first, with bars as long as their mass", async () => {
  const family = (name, failure) => [rollout(true, 3, { family: name }), rollout(false, failure, { family: name })];
  const card = sectionOf(await scored([...family("a", 1), ...family("b", 3)]), "Failure reward mass by family");
  expect(texts(card, "text")).toEqual(["b", "a", "50.0% (50.0%)", "25.0% (50.0%)"]);
  expect(hatched(card).map((bar) => numberOf(bar, "width") / 400)).toEqual([3 / 6, 1 / 4]);
});

test("a component that works against the ranking has a negative share", async () => {
  const records = [
    { task: "t", success: true, rewards: { cost: -1, answer: 3 } },
    { task: "t", success: false, rewards: { cost: 0, answer: 0 } },
  ];
  const card = sectionOf(await scored(records, "rubric"), "Which component");
  expect(texts(card, "text")).toEqual(["answer", "cost", "150.0%", "-50.0%"]);
});

test("steps show reward and success rate", async () => {
  const step = (index) => times(2, (at) => rollout(at < index, index * index, { step: index }));
  const card = sectionOf(await scored(times(3, step).flat()), "Over training steps");
  const [rewardRise, successRise] = all(card, "svg").map((svg) => {
    const [first, middle, last] = all(svg, "circle").map((dot) => numberOf(dot, "cy"));
    return (first - middle) / (first - last);
  });
  expect(rewardRise).toBeCloseTo(1 / 4);
  expect(successRise).toBeCloseTo(1 / 2);
});

test("a contract adds where rollouts stall, prerequisites first", async () => {
  const card = sectionOf(await pageOf(["score", ...WAREHOUSE]), "Where rollouts stall");
  expect(texts(card, "text").slice(0, 2)).toEqual(["readable", "schema"]);
});

test("compare draws every spec on the same axes", async () => {
  write("run.jsonl", [rollout(true, 4), rollout(true, 3), rollout(false, 0)]);
  const page = await pageOf(["compare", "run.jsonl", "--spec", "logged", "--spec", "binary"]);
  const [logged, binary] = all(distributionOf(page), "svg");
  const ticks = (svg) => all(svg, '[aria-label$="tick label"]').map(String);
  expect(ticks(binary)).toEqual(ticks(logged));
  expect(numberOf(solid(binary)[0], "height") / numberOf(solid(logged)[0], "height")).toBeCloseTo(2);
});
