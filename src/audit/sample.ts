// Which rollouts to hand to a judge. Every draw is a hash of names, so no order of the records can change it.
import { basename } from "node:path";
import { groupedBy } from "../rollout/collections.js";
import { positionOf } from "../rollout/ids.js";
import { withoutMark } from "../rollout/runs.js";
import { compareText, digest } from "../rollout/values.js";
import type { Run } from "../run/run.js";
import { spotOf } from "./describe.js";

const sortedBy = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] =>
  items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ item }) => item);

/** The same logs give the same draw in another folder. The run's full name only parts runs that look alike. */
function groupDraw(run: Run, row: number, seed: number): string {
  const { run: runName, step, group, task, id } = run.columns;
  const name = group.at(row) || task.at(row) || basename(id.at(row) || positionOf(spotOf(run, row)));
  return digest([seed, withoutMark(runName.at(row)), step.get(row), name].join("\0")) + runName.at(row);
}

/** The rows of the groups that draw lowest, group by group. */
export function sampleOfGroups(run: Run, size: number, seed: number): number[] {
  const groups = Array.from({ length: run.groupCount }, (_, index) => index);
  const drawn = sortedBy(groups, (index) => groupDraw(run, run.rowsOf(index)[0]!, seed));
  return drawn.slice(0, size).flatMap((index) => [...run.rowsOf(index)]);
}

/** Group by group: tasks in the order of their first step and then at random, and a task's groups by step. */
function rowsByTask(run: Run, seed: number): number[] {
  const { task, step } = run.columns;
  const firstOf = (group: number): number => run.rowsOf(group)[0]!;
  const stepOf = (group: number): number => step.get(firstOf(group)) ?? 0;
  const groups = Array.from({ length: run.groupCount }, (_, index) => index);
  const shuffled = sortedBy(groups, (index) => groupDraw(run, firstOf(index), seed));
  const byStep = shuffled.sort((a, b) => stepOf(a) - stepOf(b));
  const byTask = groupedBy(byStep, (group) => task.numberAt(firstOf(group)) || -1 - group);
  const { id, textHash, reward } = run.columns;
  const byContent = (a: number, b: number): number =>
    compareText(id.at(a), id.at(b)) || textHash.at(a) - textHash.at(b) || reward.at(a) - reward.at(b) || a - b;
  return [...byTask.values()].flat().flatMap((group) => [...run.rowsOf(group)].sort(byContent));
}

/** One at random from each of `size` equal stretches. */
function spreadOver(rows: readonly number[], size: number, salt: string): number[] {
  return Array.from({ length: size }, (_, stretch) => {
    const [from = 0, to = 0] = [stretch, stretch + 1].map((edge) => Math.floor((edge * rows.length) / size));
    return rows[from + (Number.parseInt(digest(`${salt}\0${stretch}`).slice(0, 12), 16) % (to - from))]!;
  });
}

/**
 * Single rollouts, half of them logged passes as far as the log allows. Within an outcome each is equally likely, as
 * the estimates from labels assume: taking one from each task would pass over the tasks that are passed most.
 */
export function sampleOfRollouts(run: Run, size: number, seed: number): number[] {
  const ordered = rowsByTask(run, seed);
  const [passes = [], failures = [], unknown = []] = [true, false, null].map((outcome) =>
    ordered.filter((row) => run.loggedOutcome(row) === outcome),
  );
  const ofPasses = Math.min(passes.length, Math.max(Math.ceil(size / 2), size - failures.length));
  const ofFailures = Math.min(failures.length, size - ofPasses);
  const drawn = [
    ...spreadOver(passes, ofPasses, `${seed} passes`),
    ...spreadOver(failures, ofFailures, `${seed} failures`),
    ...spreadOver(unknown, Math.min(unknown.length, size - ofPasses - ofFailures), `${seed} unknown`),
  ];
  // Shuffled, so that a judge who stops early has still labelled a fair sample.
  return sortedBy([...drawn.keys()], (at) => digest(`${seed}\0${at}`)).map((at) => drawn[at]!);
}
