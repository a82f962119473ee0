import type { Sought } from "../read/second-reading.js";
import { divisorOf, specUses } from "../reward/spec.js";
import { positionOf, type Spot } from "../rollout/ids.js";
import { shownRunNames } from "../rollout/runs.js";
import { blocksOf } from "../run/block.js";
import { type Group, groupsOf, type Members } from "../run/group.js";
import { oncePerRun, type Run } from "../run/run.js";
import { termLister } from "./listed-terms.js";
import { Worst } from "./measure/worst.js";
import type { DefinedValues, GroupDetail, RolloutDetail, ScoredRow } from "./report.js";
import { TurnReturns } from "./turn-returns.js";

export const ROLLOUTS_SHOWN = 16;
const MOST_REWARDS_LISTED = 256;

export function spotOf(run: Run, row: number): Spot {
  const earlier = run.columns.earlierOnLine.at(row);
  return { ...run.placeOf(row), nth: earlier > 0 ? earlier + 1 : undefined };
}

/** What a second reading needs to know of the rollouts at these spots. */
export function soughtAt(run: Run, spots: readonly Spot[]): Sought[] {
  const { line, task, isBlank } = run.columns;
  const lines = new Set(spots.map((spot) => spot.line));
  const positions = new Set(spots.map(positionOf));
  const rows = run.rollouts.filter((row) => lines.has(line.at(row)) && positions.has(positionOf(spotOf(run, row))));
  return Array.from(rows, (row) => ({ ...spotOf(run, row), task: task.at(row), isBlank: isBlank.at(row) }));
}

/** Returns a function that describes a row of this run. */
function rowDescriber(run: Run, turns: TurnReturns | undefined): (row: number, advantage: number) => ScoredRow {
  const { columns, paid } = run;
  const listTerms = termLister(run);
  const paidAt = (item: number): number => paid.valueAt(item);
  const { defined } = run;
  const definedAt = (row: number): DefinedValues =>
    Object.fromEntries(
      defined.names.map((name, position) => {
        const item = defined.itemOf(row, position);
        return [name, item < 0 ? null : defined.valueAt(item)];
      }),
    );
  const { texts } = columns.run;
  const runNames = shownRunNames(Array.from({ length: texts.count }, (_, number) => texts.at(number)));
  const runKeys = runNames.map((name) => (columns.run.exists ? `${name.replace(/[\\|]/g, "\\$&")}|` : ""));
  return (row, advantage) => {
    const isScored = run.isScored(row);
    const hasReport = run.hasReport(row);
    const components = isScored ? listTerms(row, paidAt) : {};
    const task = columns.task.at(row);
    const group = columns.group.at(row);
    const step = columns.step.get(row);
    const runNumber = columns.run.numberAt(row);
    const stepKey = columns.step.exists ? `${step ?? ""}|` : "";
    return {
      id: run.idOf(row),
      task: task || null,
      family: columns.family.at(row) || null,
      success: columns.success.at(row),
      reward: isScored ? columns.reward.at(row) : null,
      advantage: isScored ? advantage : null,
      components,
      group: group || undefined,
      step,
      file: columns.file.at(row),
      line: columns.line.at(row),
      unscored: columns.unscored.at(row),
      turns: turns?.of(row, listTerms),
      run: runNames[runNumber] || undefined,
      group_key: runKeys[runNumber] + stepKey + (group || task || positionOf(spotOf(run, row))),
      passed: hasReport ? columns.passed.at(row) : undefined,
      ran: hasReport ? columns.ran.at(row) : undefined,
      logged_reward: columns.loggedReward.get(row),
      logged_advantage: columns.loggedAdvantage.get(row),
      tokens: columns.tokens.get(row),
      chars: columns.chars.get(row),
      truncated: columns.truncated.at(row),
      error: columns.error.at(row) || undefined,
      logged_success: columns.loggedSuccess.at(row),
      defined: defined.names.length > 0 ? definedAt(row) : undefined,
    };
  };
}

/** By row. */
export function advantagesOf(run: Run): Float64Array {
  const advantages = new Float64Array(run.records);
  for (const {
    scored: { rows, advantage },
  } of blocksOf(run))
    for (let at = 0; at < rows.length; at++) advantages[rows[at]!] = advantage[at]!;
  return advantages;
}

/** Every rollout, in input order. */
export function* describeAll(run: Run): Generator<ScoredRow> {
  const advantages = advantagesOf(run);
  const turns = new TurnReturns(run);
  if (run.columns.turns.exists) for (const group of groupsOf(run)) turns.add(group);
  const describe = rowDescriber(run, turns);
  for (let row = 0; row < run.records; row++) if (run.isRollout(row)) yield describe(row, advantages[row]!);
}

export function checksOf(run: Run, row: number): RolloutDetail["checks"] {
  const { spec, columns } = run;
  const divisor = specUses(spec, "divisor") ? divisorOf(spec.divisors, columns.family.at(row)) : undefined;
  return run.hasReport(row) ? { passed: columns.passed.at(row), ran: columns.ran.at(row), divisor } : undefined;
}

function loggedPartsOf({ parts, paid }: Run, row: number): RolloutDetail["logged_parts"] {
  if (parts === paid) return undefined;
  const items = Array.from({ length: parts.end(row) - parts.start(row) }, (_, at) => parts.start(row) + at);
  return Object.fromEntries(items.map((item) => [parts.names[parts.nameAt(item)]!, parts.valueAt(item)]));
}

/** The group's rows, best first. Of a large one, those `wanted`, the best failures and the worst successes. */
export function shownRows({ run, index }: Group, wanted: readonly number[] = []): number[] {
  const { reward, success } = run.columns;
  const rewardOf = (row: number): number => (run.isScored(row) ? reward.at(row) : -Number.MAX_VALUE);
  const [successes, others] = [new Worst(ROLLOUTS_SHOWN), new Worst(ROLLOUTS_SHOWN)];
  for (const row of run.rowsOf(index)) {
    if (success.at(row) && run.isScored(row)) successes.offer(row, -rewardOf(row));
    else others.offer(row, rewardOf(row));
  }
  const someSuccesses = successes.items.slice(0, Math.max(ROLLOUTS_SHOWN / 2, ROLLOUTS_SHOWN - others.items.length));
  const shown = new Set([...wanted, ...someSuccesses, ...others.items.slice(0, ROLLOUTS_SHOWN - someSuccesses.length)]);
  return [...shown].sort((a, b) => rewardOf(b) - rewardOf(a) || a - b);
}

function rewardsListed(members: Members): number[] {
  const sorted = members.sortedRewards();
  if (sorted.length <= MOST_REWARDS_LISTED) return [...sorted];
  const stride = (sorted.length - 1) / (MOST_REWARDS_LISTED - 1);
  return Array.from({ length: MOST_REWARDS_LISTED }, (_, index) => sorted[Math.round(index * stride)]!);
}

const hasSeveralRuns = oncePerRun(({ columns, rollouts }): boolean => {
  const { texts, values } = columns.run;
  const first = columns.run.numberAt(rollouts[0]!);
  return (texts.count > 2 || values.includes(0)) && rollouts.some((row) => values[row] !== first);
});

export function describeGroup(group: Group, shown: readonly number[], withTurns = false): GroupDetail {
  const { run, first, margin, rows, successes, failures } = group;
  const { columns } = run;
  const describe = rowDescriber(run, withTurns ? new TurnReturns(run).add(group) : undefined);
  const rollouts = shown.map((row) => ({
    ...describe(row, group.advantageOf(columns.reward.at(row))),
    nth: spotOf(run, row).nth,
    checks: checksOf(run, row),
    logged_parts: loggedPartsOf(run, row),
  }));
  return {
    name: columns.group.at(first) || columns.task.at(first) || run.idOf(first),
    run: hasSeveralRuns(run) ? rollouts[0]?.run : undefined,
    step: columns.step.get(first),
    size: rows.length,
    successes: successes.length,
    failures: failures.length,
    pairs: group.pairs,
    inversions: group.inversions,
    ties: group.ties,
    success_rewards: rewardsListed(successes),
    failure_rewards: rewardsListed(failures),
    margin: Number.isFinite(margin) ? margin : null,
    rollouts,
  };
}
