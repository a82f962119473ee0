import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, json, useScratchFolder, write } from "../cli.js";
import {
  all,
  EXAMPLE,
  HOSTILE,
  hostileRuns,
  pageOf,
  render,
  scored,
  sectionOf,
  textOf,
  texts,
  times,
} from "./support.js";

useScratchFolder();

const pair = (success, failure, extra = {}) => [
  { task: "t", success: true, reward: success, ...extra },
  { task: "t", success: false, reward: failure, ...extra },
];

test("the page leads with the conclusion, and can load nothing", async () => {
  const args = ["score", ...EXAMPLE, "--spec", "fdr"];
  const page = await pageOf(args);
  expect(textOf(page.querySelector("main > :first-child h1"))).toBe((await json(args)).conclusion);
  expect(page.querySelector("meta[http-equiv]").getAttribute("content")).toMatch(/^default-src 'none'; style-src 'sha/);
  expect(all(page, "script, link, img, iframe, [src], [href], [style]")).toEqual([]);
  expect(all(page, "style")).toHaveLength(1);
});

test("--report writes the same page, every time", async () => {
  const args = ["score", ...EXAMPLE, "--spec", "spr"];
  await cli([...args, "--report", "audit.html"]);
  expect(readFileSync("audit.html", "utf8")).toBe(await render(args));
});

test.each([
  ["pass", 0, pair(0.9, 0.2), "Gate passed"],
  ["fail", 1, pair(0.2, 0.9), "Gate failed"],
  ["inconclusive", 3, pair(0.9, 0.2).slice(0, 1), "Gate inconclusive"],
])("a gate's page leads with %s", async (verdict, code, records, headline) => {
  write("run.jsonl", records);
  const page = await pageOf(["gate", "run.jsonl", "--spec", "logged"], code);
  expect(textOf(page.querySelector("h1"))).toContain(headline);
  expect(textOf(sectionOf(page, "Rules"))).toContain(verdict);
});

test("a run with nothing to rank does not look like good news", async () => {
  const page = await scored([{ success: true, reward: 0.5 }]);
  expect(page.querySelector("header").className).toBe("doubt");
});

test("a group opens to its rollouts' arithmetic", async () => {
  const page = await scored(
    [
      { id: "right", task: "t", success: true, rewards: { answer: 1, cost: -0.75 } },
      { id: "wrong", task: "t", success: false, rewards: { answer: 0.5, cost: -0.125 } },
    ],
    "rubric",
  );
  const group = sectionOf(page, "The worst groups").querySelector("details");
  expect(textOf(group.querySelector("summary"))).toContain("margin -0.125");
  const [first, second] = texts(group, "li");
  expect(first).toContain("failure wrong ✕ outranks a success 0.375 = 0.500 answer − 0.125 cost");
  expect(second).toContain("success right 0.250 = 1.000 answer − 0.750 cost");
});

test("names stay text", async () => {
  for (const [args, code] of hostileRuns()) {
    const source = await render(args, code);
    expect(source).not.toMatch(/<img|<script|\u202e/);
    expect(textOf((await pageOf(args, code)).body)).toContain(HOSTILE);
  }
});

test("thousands of families and steps are capped, and the page says so", async () => {
  const page = await scored(times(3000, (step) => pair(1, 0.5, { step, family: `f${step}` })).flat());
  expect(textOf(sectionOf(page, "Failure reward mass by family"))).toContain("And 2,988 more");
  expect(textOf(sectionOf(page, "The numbers"))).toContain("And 2,900 more");
  expect(textOf(sectionOf(page, "Over training steps"))).toContain("Each point pools 25 of the 3,000 steps");
  expect(page.toString().length).toBeLessThan(150_000);
});

test("long names that escape badly, many terms and large groups stay under 1 MB", async () => {
  const long = (index) => `${index}${'"'.repeat(300)}`;
  const rewards = Object.fromEntries(times(150, (term) => [long(term), 0.125]));
  const rollout = (index) => ({
    ...{ id: long(index), task: long(index % 6), family: long(index), rewards },
    success: index < 60,
  });
  write("run.jsonl", times(120, rollout));
  const source = await render(["gate", "run.jsonl", "--spec", "rubric"], 1);
  expect(Buffer.byteLength(source)).toBeLessThan(1_000_000);
  expect(source).toContain('17.625 <span class="note">141 other terms');
  expect(source).toContain("16 of 20 nearest to the margin");
});
