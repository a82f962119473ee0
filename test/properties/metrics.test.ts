import fc from "fast-check";
import { expect, it } from "vitest";
import { compare } from "../../src/index.js";
import { checks, field, near, sum } from "../records.js";
import * as brute from "./brute-force.js";
import { estimator, holds, listOf, maybe, reading, scored, scoredRows, tenths } from "./support.js";

const SPEC = { components: [field("a"), field("b", { weight: -0.5 })] };

const upTo = (most) => fc.integer({ min: 0, max: most });

const rollout = (task) =>
  fc.record({
    task,
    step: fc.constantFrom(undefined, 0, 0, 0, 5),
    run: fc.constantFrom(undefined, undefined, undefined, "second"),
    family: fc.constantFrom("cad", "sql"),
    success: fc.constantFrom(true, true, false, false, false, null),
    a: maybe(tenths(-0.3, 1.2)),
    b: maybe(tenths(0, 0.4)),
    reward: maybe(tenths(0, 0.5)),
    checks: maybe(fc.tuple(upTo(2), upTo(1), upTo(1)).map((counts) => checks(...counts))),
  });

const withScores = (records) =>
  records
    .filter(({ a, b }) => a !== undefined || b !== undefined)
    .map((record) => ({ ...record, r: (record.a ?? 0) - 0.5 * (record.b ?? 0) }));

const runOf = (task, least, most) => listOf(rollout(task), least, most).filter((run) => withScores(run).length > 0);
const fewTasks = runOf(fc.constantFrom("x", "y", "z", undefined), 1, 50);
const oneLargeTask = runOf(fc.constant("x"), 150, 250);

it("every metric is as defined, for the whole run and by step, family and task", () =>
  holds([fc.oneof(fewTasks, fewTasks, oneLargeTask), estimator, tenths(0, 1)], async (run, advantage, threshold) => {
    const settings = { advantage, threshold };
    const report = await scored(run, SPEC, { ...settings, byTask: true });
    const all = withScores(run);
    const expected = (holdsFor) => near(brute.metricsOf(all.filter(holdsFor), settings), 7);
    expect(report.metrics).toMatchObject(expected(() => true));
    expect(report.input.unscored).toBe(run.length - all.length);
    for (const { step, metrics } of report.steps) expect(metrics).toMatchObject(expected((one) => one.step === step));
    for (const { name, metrics } of report.families)
      expect(metrics).toMatchObject(expected(({ family }) => family === name));
    for (const { name, metrics } of report.tasks)
      expect(metrics).toMatchObject(expected(({ task = "(none)" }) => task === name));
    expect([report.families, report.tasks].map((list) => sum(list.map(({ rollouts }) => rollouts)))).toEqual([
      all.length,
      all.length,
    ]);
  }));

it("each component's mean, missing count and variance share are as defined", () =>
  holds([fewTasks], async (run) => {
    const report = await scored(run, SPEC);
    const expected = (all) =>
      Object.entries({ a: 1, b: -0.5 }).map(([name, weight]) => ({
        name,
        mean: sum(all.map((one) => weight * (one[name] ?? 0))) / all.length,
        missing: all.filter((one) => one[name] === undefined).length,
        variance_share: brute.varianceShareOf(all, (one) => weight * (one[name] ?? 0)),
      }));
    expect(report.components).toMatchObject(near(expected(withScores(run))));
    for (const { step, components } of report.steps)
      expect(components).toMatchObject(near(expected(withScores(run).filter((one) => one.step === step))));
  }));

it("intervals are clustered by task", async () => {
  const seen = new Set();
  const manyTasks = runOf(maybe(fc.noBias(upTo(29))), 60, 500);
  const asDefined = async (run, advantage) => {
    const { credit_concordance: _, ...intervals } = (await scored(run, SPEC, { advantage })).intervals;
    expect(intervals).toEqual(near(brute.intervalsOf(withScores(run), advantage), 7));
    for (const name of Object.keys(intervals)) seen.add(name);
  };
  await holds([manyTasks, estimator], asDefined, 15);
  expect(seen.size).toBe(4);
});

it("advantages are as defined, and adding a constant to every reward leaves them unchanged", () =>
  holds([fewTasks, estimator, tenths(-2000, 2000)], async (run, advantage, constant) => {
    const all = withScores(run);
    const groups = brute.groupsOf(all);
    const expected = all.map((one) =>
      brute.advantageOf(
        one,
        groups.find((members) => members.includes(one)),
        advantage,
      ),
    );
    for (const shift of [0, constant]) {
      const rows = await scoredRows(
        all.map((one) => ({ ...one, reward: one.r + shift })),
        "logged",
        { advantage },
      );
      expect(rows.map((row) => row.advantage)).toEqual(near(expected, 7));
    }
  }));

it("order, copies and empty chunks change no metric", () => {
  const scrambled = fewTasks.chain((records) => {
    const run = records.map((record, id) => ({ ...record, id, task: record.task ?? "w" }));
    const chunks = run.map(({ id, task, step, run: name }) => ({ id, task, step, run: name }));
    const all = fc.subarray([...run, ...chunks]).map((extra) => [...run, ...extra]);
    return fc.tuple(
      fc.constant(run),
      all.chain((list) => fc.shuffledSubarray(list, { minLength: list.length })),
    );
  });
  return holds([scrambled], async ([run, shuffled]) => {
    const [before, after] = [await scored(run, SPEC), await scored(shuffled, SPEC)];
    const figures = ({ metrics, components, steps, reports }) => ({ metrics, components, steps, reports });
    expect(figures(after)).toEqual(near(figures(before)));
    expect(after.input).toMatchObject({ rollouts: run.length, duplicates: shuffled.length - run.length });
  });
});

it("compare counts the pairs fixed and broken, and the signal gained and lost", () => {
  const complete = (run) => run.map((record) => ({ ...record, a: record.a ?? 0, b: record.b ?? 0 }));
  return holds([fc.oneof(fewTasks, oneLargeTask).map(complete)], async (run) => {
    const { changes } = await compare({ ...reading(run), specs: [{ components: [field("b")] }, SPEC] });
    const under = [run.map((one) => ({ ...one, r: one.b })), withScores(run)];
    const [wasRight, isRight] = under.map((all) => brute.marginsOf(all).map((margin) => margin > brute.EQUAL));
    const [wasFlat, isFlat] = under.map((all) => brute.groupsOf(all).map(brute.isFlat));
    const only = (these, those) => these.filter((value, index) => value && !those[index]).length;
    expect(changes).toMatchObject([
      {
        pairs_fixed: only(isRight, wasRight),
        pairs_broken: only(wasRight, isRight),
        signal_gained: only(wasFlat, isFlat),
        signal_lost: only(isFlat, wasFlat),
      },
    ]);
  });
});
