import { expect, it } from "vitest";
import { ClusteredRatio } from "../../src/audit/measure/clustered-ratio.js";
import { LABEL_METRICS } from "../../src/audit/metrics/labels.js";
import { sum, times } from "../records.js";

// SIMULATIONS=1000 gives the figures in docs/labels.md, and prints them.
const TRIALS = Number(process.env.SIMULATIONS ?? 100);
const ROLLOUTS = 1600;
const GROUP = 8;

let state = 1;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

/** A task's chance of an error: it has all the errors or none, or it is one of a fifth that have five times their share. */
const CLUSTERINGS = {
  total: (rate) => Number(random() < rate),
  partial: (rate) => (random() < 0.2 ? Math.min(1, 5 * rate) : 0),
};

function logOf(taskCount, errorRate, clustering) {
  const tasks = times(taskCount, () => ({
    passRate: 0.6 * random(),
    wrongPass: clustering(errorRate),
    wrongFail: clustering(errorRate / 4),
  }));
  return times(ROLLOUTS, (index) => {
    const task = Math.floor(index / GROUP) % taskCount;
    const passed = random() < tasks[task].passRate;
    return { task, passed, isWrong: random() < tasks[task][passed ? "wrongPass" : "wrongFail"] };
  });
}

function drawn(items, count) {
  const left = [...items];
  return times(Math.min(count, left.length), () => {
    const at = Math.floor(random() * left.length);
    [left[at], left[left.length - 1]] = [left.at(-1), left[at]];
    return left.pop();
  });
}

const withPasses = (share) => (log, count) =>
  [true, false].flatMap((outcome) =>
    drawn(
      log.filter(({ passed }) => passed === outcome),
      Math.round(count * (outcome ? share : 1 - share)),
    ),
  );

const SAMPLES = {
  balanced: withPasses(0.5),
  "mostly passes": withPasses(0.85),
  "whole groups": (log, count) =>
    drawn(times(ROLLOUTS / GROUP, Number), Math.round(count / GROUP)).flatMap((at) =>
      log.slice(at * GROUP, (at + 1) * GROUP),
    ),
};

function ratioOf(rollouts, taskCount, holds) {
  const [parts, wholes] = [new Array(taskCount).fill(0), new Array(taskCount).fill(0)];
  for (const rollout of rollouts) {
    parts[rollout.task] += Number(holds(rollout));
    wholes[rollout.task]++;
  }
  const ratio = new ClusteredRatio();
  for (const [task, part] of parts.entries()) ratio.add(part, wholes[task]);
  return ratio;
}

function truthOf(log) {
  const count = (passed, isWrong) => log.filter((one) => one.passed === passed && one.isWrong === isWrong).length;
  const [rightPass, wrongPass, rightFail, wrongFail] = [
    count(true, false),
    count(true, true),
    count(false, false),
    count(false, true),
  ];
  return {
    false_pass_rate: wrongPass / (wrongPass + rightFail),
    false_fail_rate: wrongFail / (wrongFail + rightPass),
    wrong_pass_share: wrongPass / (wrongPass + rightPass),
    grader_error_rate: (wrongPass + wrongFail) / log.length,
    true_success_rate: (rightPass + wrongFail) / log.length,
  };
}

/** For each metric and setting: whether each interval held the whole log's figure, and how wide it was. */
function simulate() {
  const cells = new Map();
  for (const [taskCount, errorRate, clustering] of [10, 40, 200].flatMap((tasks) =>
    [0.03, 0.2].flatMap((rate) => Object.keys(CLUSTERINGS).map((name) => [tasks, rate, name] as const)),
  )) {
    for (let trial = 0; trial < TRIALS; trial++) {
      const log = logOf(taskCount, errorRate, CLUSTERINGS[clustering]);
      const [truth, passes] = [truthOf(log), ratioOf(log, taskCount, ({ passed }) => passed)];
      for (const labels of [30, 150, 500]) {
        for (const [design, sampleOf] of Object.entries(SAMPLES)) {
          const sample = sampleOf(log, labels);
          const errors = [true, false].map((outcome) =>
            ratioOf(
              sample.filter(({ passed }) => passed === outcome),
              taskCount,
              ({ isWrong }) => isWrong,
            ),
          );
          for (const [metric, { interval }] of Object.entries(LABEL_METRICS)) {
            const ends = interval!.of([passes, ...errors]);
            if (!ends || Number.isNaN(truth[metric])) continue;
            const key = [metric, labels, design, taskCount, errorRate, clustering].join(" ");
            const cell =
              cells.get(key) ?? cells.set(key, { metric, labels, design, taskCount, held: [], widths: [] }).get(key);
            cell.held.push(Number(ends[0] <= truth[metric] + 1e-12 && truth[metric] <= ends[1] + 1e-12));
            cell.widths.push(ends[1] - ends[0]);
          }
        }
      }
    }
  }
  const mean = (values) => sum(values) / values.length;
  return [...cells].map(([key, cell]) => ({ ...cell, key, coverage: mean(cell.held), width: mean(cell.widths) }));
}

it("the label estimates' intervals cover the truth where errors cluster by task, and narrow with more labels", () => {
  const cells = simulate();
  const widthAt = (labels) => {
    const own = cells.filter(
      (cell) =>
        cell.labels === labels &&
        cell.metric === "grader_error_rate" &&
        cell.design === "balanced" &&
        cell.taskCount === 200,
    );
    return sum(own.map(({ width }) => width)) / own.length;
  };
  if (process.env.SIMULATIONS)
    console.table(
      [30, 150, 500].map((labels) => {
        const own = cells.filter((cell) => cell.labels === labels).sort((a, b) => a.coverage - b.coverage);
        const mean = sum(own.map(({ coverage }) => coverage)) / own.length;
        return { labels, mean, worst: own[0].coverage, in: own[0].key, width: widthAt(labels) };
      }),
    );
  expect(cells).toHaveLength(5 * 3 * 3 * 12);
  expect(cells.filter(({ coverage }) => coverage < 0.9).map(({ key, coverage }) => [key, coverage])).toEqual([]);
  expect(widthAt(500)).toBeLessThan(0.1);
  expect(widthAt(30)).toBeGreaterThan(2 * widthAt(500));
});
