// The definitions of the report, written out as plainly as they are stated. A rollout here has its score in `r`.
import { sum } from "../records.js";

export const EQUAL = 1e-9;

const ratio = (part, whole) => (whole > 0 ? part / whole : null);
const mean = (values) => ratio(sum(values), values.length);
const rewards = (rollouts) => rollouts.map(({ r }) => r);
const won = (rollouts) => rollouts.filter(({ success }) => success === true);
const lost = (rollouts) => rollouts.filter(({ success }) => success === false);
const positive = (values) => sum(values.map((value) => Math.max(0, value)));

export const isFlat = (members) => members.every((a) => members.every((b) => Math.abs(a.r - b.r) <= EQUAL));

function partition(rollouts, keyOf) {
  const keys = rollouts.map(keyOf);
  return [...new Set(keys)].map((key) => rollouts.filter((_, index) => keys[index] === key));
}

export const groupsOf = (rollouts) =>
  partition(rollouts, ({ run, step, task }, index) => (task === undefined ? index : `${run}/${step}/${task}`));

export const pairsOf = (rollouts) =>
  groupsOf(rollouts).flatMap((members) => won(members).flatMap((a) => lost(members).map((b) => [a, b])));

export const marginsOf = (rollouts) => pairsOf(rollouts).map(([success, failure]) => success.r - failure.r);

export function advantageOf(rollout, members, estimator) {
  if (isFlat(members)) return 0;
  if (estimator === "rloo") return rollout.r - mean(rewards(members.filter((other) => other !== rollout)));
  const centre = mean(rewards(members));
  const deviation = Math.sqrt(sum(members.map(({ r }) => (r - centre) ** 2)) / (members.length - 1));
  return (rollout.r - centre) / { mean: 1, grpo: deviation + 1e-6, trl: deviation + 1e-4 }[estimator];
}

const mixedGroups = (rollouts) => groupsOf(rollouts).filter((all) => won(all).length > 0 && lost(all).length > 0);

/** The numerator and denominator of each ratio that has an interval. */
function fractionsOf(rollouts, estimator) {
  const pushed = (pick, among = mixedGroups) =>
    positive(among(rollouts).flatMap((all) => pick(all).map((one) => advantageOf(one, all, estimator))));
  const paid = (pick) => positive(rewards(pick(rollouts)));
  const margins = marginsOf(rollouts);
  return {
    failure_reward_mass: [paid(lost), paid(lost) + paid(won)],
    inversion_rate: [margins.filter((margin) => margin < -EQUAL).length, margins.length],
    failure_advantage_share: [pushed(lost), pushed(lost) + pushed(won)].map((value) => (value > 1e-7 ? value : 0)),
    signal_to_failures: [pushed(lost, groupsOf), pushed(lost, groupsOf) + pushed(won, groupsOf)].map((value) =>
      value > 1e-7 ? value : 0,
    ),
  };
}

function topPickFailures(members) {
  const known = [...won(members), ...lost(members)];
  const best = known.filter(({ r }) => r >= Math.max(...rewards(known)) - EQUAL);
  return lost(best).length / best.length;
}

export function metricsOf(rollouts, { threshold = 1, advantage = "mean" } = {}) {
  const [successes, failures] = [won(rollouts), lost(rollouts)];
  const known = successes.length + failures.length;
  const groups = groupsOf(rollouts).filter((members) => members.length >= 2);
  const allFail = groups.filter((members) => lost(members).length === members.length);
  const margins = marginsOf(rollouts);
  const count = (basis, items, holds) => (basis > 0 ? items.filter(holds).length : null);
  const ran = ({ checks = [] }) => checks.filter(({ status }) => status !== "skipped");
  const passed = (rollout) => ran(rollout).filter(({ status }) => status === "passed").length;
  const reported = known && rollouts.filter((rollout) => ran(rollout).length > 0).length;
  const logged = rollouts.filter(({ reward }) => reward !== undefined);
  const centre = mean(rewards(rollouts));
  const ratios = Object.entries(fractionsOf(rollouts, advantage)).map(([name, parts]) => [name, ratio(...parts)]);
  return {
    ...Object.fromEntries(ratios),
    successes: successes.length,
    failures: failures.length,
    failure_rate: ratio(failures.length, known),
    mean_reward: centre,
    reward_variance: mean(rollouts.map(({ r }) => (r - centre) ** 2)),
    high_scoring_failures: count(known, failures, ({ r }) => r >= threshold - EQUAL),
    all_checks_passed_gate_failed: count(
      reported,
      failures,
      (one) => passed(one) > 0 && passed(one) === ran(one).length,
    ),
    successes_with_failed_checks: count(reported, successes, (one) => passed(one) < ran(one).length),
    groups: groups.length,
    flat_groups: groups.filter(isFlat).length,
    flat_group_rate: ratio(groups.filter(isFlat).length, groups.length),
    mixed_groups: mixedGroups(rollouts).length,
    all_fail_groups: allFail.length,
    all_fail_groups_with_signal: allFail.filter((members) => !isFlat(members)).length,
    pairs: margins.length,
    inversions: count(margins.length, margins, (margin) => margin < -EQUAL),
    ties: count(margins.length, margins, (margin) => Math.abs(margin) <= EQUAL),
    min_margin: margins.length > 0 ? Math.min(...margins) : null,
    top_pick_failure_rate: mean(mixedGroups(rollouts).map(topPickFailures)),
    logged_mismatches: count(logged.length, logged, ({ r, reward }) => Math.abs(r - reward) > 1e-6),
  };
}

export function intervalsOf(rollouts, estimator) {
  const byTask = partition(rollouts, ({ task }, index) => task ?? `alone ${index}`).map((own) =>
    fractionsOf(own, estimator),
  );
  const intervals = Object.keys(byTask[0]).flatMap((name) => {
    const tasks = byTask.map((fractions) => fractions[name]).filter(([, v]) => v > 0);
    const whole = sum(tasks.map(([, v]) => v));
    const q = sum(tasks.map(([u]) => u)) / whole;
    if (tasks.length < 20 || q === 0) return [];
    const squares = sum(tasks.map(([u, v]) => (u - q * v) ** 2));
    const half = (1.96 * Math.sqrt((tasks.length / (tasks.length - 1)) * squares)) / whole;
    return [[name, [Math.max(0, q - half), Math.min(1, q + half)]]];
  });
  return Object.fromEntries(intervals);
}

export function varianceShareOf(rollouts, contributionOf) {
  const centred = groupsOf(rollouts)
    .filter((members) => !isFlat(members))
    .flatMap((members) =>
      members.map((one) => [contributionOf(one) - mean(members.map(contributionOf)), one.r - mean(rewards(members))]),
    );
  return ratio(sum(centred.map(([c, a]) => c * a)), sum(centred.map(([, a]) => a * a)));
}

const allPairs = (items) => items.flatMap((a, at) => items.slice(0, at).map((b) => [a, b]));

/** `of` gives undefined where a rollout lacks the feature. */
export function selectionOf(rollouts, of, estimator) {
  const sums = { with: 0, beyond: 0, advantage: 0, feature: 0 };
  for (const members of groupsOf(rollouts)) {
    const points = members
      .map((one) => ({ a: advantageOf(one, members, estimator), f: of(one), success: one.success }))
      .filter(({ f }) => f !== undefined);
    const lead = (point, key, among) => point[key] - mean(among.map((other) => other[key]));
    for (const point of points) {
      const alike = points.filter(({ success }) => success === point.success);
      sums.with += lead(point, "a", points) * lead(point, "f", points);
      sums.beyond += lead(point, "a", alike) * lead(point, "f", alike);
      sums.advantage += lead(point, "a", points) ** 2;
      sums.feature += lead(point, "f", points) ** 2;
    }
  }
  if (sums.feature < 1e-12) return undefined;
  const scaled = (value) => (sums.advantage < 1e-12 ? null : value / Math.sqrt(sums.advantage * sums.feature));
  return { correlation: scaled(sums.with), beyond_outcome: scaled(sums.beyond) };
}

const subsetsOf = (items, size) =>
  size === 0
    ? [[]]
    : items.flatMap((item, at) => subsetsOf(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]));

export function bestOfN(rollouts) {
  const groups = groupsOf(rollouts)
    .map((members) => [...won(members), ...lost(members)])
    .filter(({ length }) => length >= 2);
  const sizes = partition(groups, ({ length }) => length).sort(
    (a, b) => b.length - a.length || a[0].length - b[0].length,
  );
  const size = sizes[0]?.[0].length ?? 0;
  const overDraws = (n, of) =>
    mean(groups.filter(({ length }) => length >= size).map((members) => mean(subsetsOf(members, n).map(of))));
  return Array.from({ length: size }, (_, at) => ({
    n: at + 1,
    picked: overDraws(at + 1, (drawn) => 1 - topPickFailures(drawn)),
    oracle: overDraws(at + 1, (drawn) => Number(won(drawn).length > 0)),
  }));
}

export function creditConcordanceOf(rollouts) {
  const groups = groupsOf(rollouts).filter((members) => members.length >= 2 && lost(members).length > 0);
  const rate = (members) => won(members).length / (won(members).length + lost(members).length);
  const gaps = allPairs(groups)
    .filter(([a, b]) => a[0].task === b[0].task)
    .map(([a, b]) => [rate(a) - rate(b), mean(rewards(lost(a))) - mean(rewards(lost(b)))])
    .filter((both) => both.every((gap) => Math.abs(gap) > EQUAL));
  return mean(gaps.map(([x, y]) => Number(x * y > 0)));
}
