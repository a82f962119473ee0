import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, json, useScratchFolder, write } from "../cli.js";
import { checks } from "../records.js";
import {
  all,
  EXAMPLE,
  HOSTILE,
  hostileRuns,
  pageOf,
  render,
  rowsOf,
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

test.each(["html", "markdown"])(
  "in %s, a gate leads with the rule that failed, and not one that passed",
  async (format) => {
    write("run.jsonl", pair(0.9, 0.3));
    const { stdout } = await cli(`gate run.jsonl --spec logged --max failure_reward_mass=10% --format ${format}`);
    const lead = stdout.split(format === "html" ? /<\/?header/ : /\| rule/)[format === "html" ? 1 : 0];
    // 0.3 of 1.2.
    expect(lead).toMatch(/25(\.0)?%/);
    expect(lead).not.toContain("No failure outranks");
  },
);

test("a pass says its warnings in words", async () => {
  const records = times(20, (at) => pair(0.9, at / 40, { task: `t${at}`, truncated: at < 8 })).flat();
  write("run.jsonl", records);
  const args = ["gate", "run.jsonl", "--spec", "logged"];
  const { title } = (await json(args)).findings.find(({ code }) => code === "truncation_rate");
  expect(textOf((await pageOf(args)).querySelector("header"))).toContain(title);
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
  expect(textOf(sectionOf(page, "By family"))).toContain("The worst 500 of 3,000");
  expect(rowsOf(sectionOf(page, "When did the run go wrong?")).at(-1)[0]).toBe("2950–2999");
  expect(page.toString().length).toBeLessThan(250_000);
});

test("the header names the log and the divisors, and says what to do", async () => {
  const header = textOf((await pageOf(["score", ...EXAMPLE, "--spec", "fdr"])).querySelector("header"));
  expect(header).toMatch(/What to do\..*example\/run\.jsonl.*spec fdr · divisors .*divisors\.yaml/);
});

test("an inverted pair never reads alike", async () => {
  const page = await scored(pair(0.98901, 0.98904));
  expect(texts(sectionOf(page, "The worst groups"), "li b")).toEqual(["0.98904", "0.98901"]);
  expect(textOf(page.body)).toContain("a success 3.00e-5 less");
});

test("partial credit shows P / D", async () => {
  const records = [true, false].map((success) => ({ task: "t", family: "f", success, checks: checks(3, 1) }));
  write("spec.yaml", { extends: "fdr", divisors: { f: 6 } });
  expect(textOf(sectionOf(await scored(records, "spec.yaml"), "The worst groups"))).toContain(
    "0.500 = 0.500 check_progress · passed 3 of 4 checks, so P / D = 3 / 6",
  );
});

test("high-scoring failures on another scale are no error", async () => {
  const page = await scored([...pair(7, 3), ...pair(6, 2)]);
  expect(all(page, ".bad")).toEqual([]);
  expect(textOf(page.querySelector(".tiles"))).toContain("2 no fault");
});

test("a gate that passed has no red tile, and explains its verdicts", async () => {
  const page = await pageOf(["gate", ...EXAMPLE, "--spec", "spr", "--allow", "all_checks_passed_gate_failed"]);
  expect(all(page, ".tile.bad")).toEqual([]);
  expect(page.querySelector("header").className).toBe("doubt");
  expect(textOf(sectionOf(page, "Rules"))).toMatch(/waived.*by construction/i);
});

test("long names that differ in one place stay apart", async () => {
  const names = ["a", "b"].map((letter) => `${"x".repeat(70)}${letter}${"x".repeat(70)}`);
  const page = await scored(names.flatMap((family) => pair(1, 0.5, { family })));
  expect(rowsOf(sectionOf(page, "By family")).map(([name]) => name)).toEqual(names);
});

test("labels show their agreement, and tasks their status", async () => {
  write(
    "labels.jsonl",
    times(4, (at) => ({ id: `r${at}`, success: false })),
  );
  const records = times(4, (at) => ({ id: `r${at}`, task: "t", success: at === 0, reward: Number(at === 0) }));
  const page = await scored(records, "logged", "--labels", "labels.jsonl");
  const estimates = Object.fromEntries(rowsOf(sectionOf(page, "Do the labels agree")));
  expect(estimates["Failures logged as successes"]).toMatch(/^25\.0% \(95% CI \d+–\d+%\)$/);
  expect(estimates["True success rate"]).toMatch(/^0\.0% \(95% CI 0–[1-9]\d*%\)$/);
  expect(rowsOf(sectionOf(page, "Tasks to look at"))).toEqual([["t", "0 of 4", "0.250", "never solved"]]);
});

test("long names that escape badly, many terms and large groups stay under 1 MB", async () => {
  const long = (index) => `${index}${'"'.repeat(300)}`;
  const rewards = Object.fromEntries(times(150, (term) => [long(term), 0.125]));
  const rollout = (index) => ({
    id: long(index),
    task: long(index % 6),
    family: long(index),
    rewards,
    success: index < 60,
  });
  write("run.jsonl", times(120, rollout));
  const source = await render(["gate", "run.jsonl", "--spec", "rubric"], 1);
  expect(Buffer.byteLength(source)).toBeLessThan(1_000_000);
  expect(source).toContain('17.875 <span class="note">143 other terms');
  expect(source).toContain("Listed are the 16 best failures and worst successes");
});

test("a logged total is shown as its logged terms, and what they leave over", async () => {
  write("run.jsonl", [
    { task: "t", success: true, reward: 1.25, rewards: { correct: 1, style: { score: 0.5, weight: 0.5 } } },
    { task: "t", success: false, reward: 1.5, rewards: { correct: 0, style: { score: 4, weight: 0.5 } } },
  ]);
  const text = textOf(sectionOf(await pageOf(["score", "run.jsonl", "--spec", "logged"]), "The worst groups"));
  expect(text).toMatch(/1\.250 = 1\.000 correct \+ 0\.250 style(?! [+−])/);
  expect(text).toContain("1.500 = 0.000 correct + 2.000 style − 0.500 not in the logged terms");
});

test("best-of-n is quoted where it falls furthest behind", async () => {
  // The best of all four succeeds. Of the six pairs, five hold a success and three pick it.
  write(
    "run.jsonl",
    [4, 3, 2, 1].map((reward) => ({ task: "t", reward, success: reward === 4 || reward === 1 })),
  );
  const text = textOf((await pageOf(["score", "run.jsonl", "--spec", "logged"])).body);
  expect(text).toContain("Of 2 rollouts, the best-paid succeeds 50.0% of the time, and at least one does 83.3%");
});
