import type { Payment } from "../reward/account.js";
import { UNSCORED_REASONS } from "../reward/component.js";
import { readsConfessions } from "../reward/needs.js";
import type { Progress } from "../reward/progress.js";
import type { Registry } from "../reward/registry.js";
import { isTurnSpec, Scorer } from "../reward/scorer.js";
import type { Spec } from "../reward/spec.js";
import type { Rollout } from "../rollout/rollout.js";
import { asTruth, TOLERANCE } from "../rollout/values.js";
import { choiceColumn, countColumn, flagColumn, labelColumn, listColumn, numberColumn } from "../store/columns.js";
import { type Columns, type Readers, within } from "../store/table.js";
import type { Detail } from "./rollout-columns.js";

export type Pay = Pick<Scorer, "reward" | "unscored"> & { readonly payments: readonly Payment[] };

const AMOUNT = { amount: numberColumn((amount: number) => amount) };

/** The columns that change when components of the group cadence are paid. */
export function payColumns(spec: Spec, { values = false, turns = false }: Detail) {
  // A vote is judged by its raw value.
  const keepsRaw = values || spec.components.some(({ isVote }) => isVote);
  return {
    reward: numberColumn(({ reward }) => reward),
    unscored: choiceColumn([undefined, ...UNSCORED_REASONS], ({ unscored }) => unscored),
    /** One for each term that had a value. */
    payments: listColumn(({ payments }: Pay) => payments, {
      name: labelColumn(({ name }) => name, { recurrence: "few" }),
      contribution: numberColumn(({ contribution }) => contribution),
      isStandIn: flagColumn(({ isRead }) => !isRead),
      /** Kept at weight 0, or on request. */
      value: numberColumn(({ value, weight }) => (values || weight === 0 ? value : undefined)),
      raw: numberColumn(({ raw }) => raw, { isKept: keepsRaw }),
      byTurn: listColumn(({ byTurn }: Payment) => byTurn, AMOUNT, { isKept: turns }),
    }),
  } satisfies Columns<Pay>;
}

/** Whether the reward, however it is weighted, only repeats the outcome or the number that it was cut from. */
function echoOf({
  rollout,
  reward,
  unscored,
  payments,
  deferred,
}: Scorer): "outcome" | "number" | "nothing" | undefined {
  if (unscored !== undefined || rollout.success === null) return undefined;
  if (deferred) return "nothing";
  const source = rollout.successValue ?? Number(rollout.success);
  const echo = rollout.successValue === undefined ? "outcome" : "number";
  if (Math.abs(reward - source) <= TOLERANCE) return echo;
  let paying = 0;
  let raw = 0;
  for (const payment of payments) {
    if (payment.weight === 0) continue;
    paying++;
    raw = payment.raw;
  }
  return paying === 1 && Math.abs(raw - source) <= TOLERANCE ? echo : "nothing";
}

/** What is kept of how one spec scored a rollout. */
export function scoreColumns(spec: Spec, registry: Registry, detail: Detail) {
  const spare = readsConfessions(spec) ? new Scorer(spec, registry) : undefined;
  const rewardIf = (rollout: Rollout, confessed: boolean): number => {
    spare!.score({ ...rollout, record: { ...rollout.record, confessed } });
    return spare!.reward;
  };
  const keepsTurns = Boolean(detail.turns) && isTurnSpec(spec);
  return {
    ...payColumns(spec, detail),
    echoes: choiceColumn([undefined, "nothing", "outcome", "number"], echoOf),
    /** A rollout that logs no turns counts as one. */
    turns: countColumn(({ turnCount }) => Math.max(1, turnCount), { isKept: keepsTurns }),
    ...within(({ checks }: Scorer) => checks, {
      /** Of the scenario checks: those that passed (P), those that ran (N), and all. */
      passed: countColumn(({ passed }) => passed),
      ran: countColumn(({ ran }) => ran),
      listed: countColumn(({ listed }) => listed),
    }),
    ...within((scorer: Scorer) => (scorer.deferred ? scorer : undefined), {
      paysAlone: flagColumn(({ pays }) => pays),
      deferred: listColumn(({ deferred }: Scorer) => deferred, {
        component: labelColumn(({ component }) => component, { recurrence: "few" }),
        input: labelColumn(({ input }) => input),
        gateTotal: numberColumn(({ gateTotal }) => gateTotal),
      }),
    }),
    ...within(({ progress, rollout }: Scorer) => progress && { ...progress, submitted: rollout.submitted }, {
      potential: choiceColumn([undefined, "partial", "full", "full, not submitted"], ({ potentials, submitted }) =>
        potentials.at(-1)! >= 1 - TOLERANCE ? (submitted ? "full" : "full, not submitted") : "partial",
      ),
      hasRegressed: flagColumn(({ potentials }) =>
        potentials.some((value, turn) => turn > 0 && value < potentials[turn - 1]! - TOLERANCE),
      ),
      isUnanchored: flagColumn(({ isUnanchored }) => isUnanchored),
      potentialDiffers: flagColumn(({ differsFromLog }) => differsFromLog),
    }),
    ...within(({ progress }: Scorer) => progress, {
      potentials: listColumn(({ potentials }: Progress) => potentials, AMOUNT, { isKept: keepsTurns }),
      nodes: listColumn(({ nodes }: Progress) => nodes, {
        name: labelColumn(({ name }) => name, { recurrence: "few" }),
        isStalled: flagColumn(({ isStalled }) => isStalled),
        withheld: numberColumn(({ withheld }) => withheld),
        score: numberColumn(({ score }) => score, { isKept: Boolean(detail.values) }),
        gated: numberColumn(({ gated }) => gated, { isKept: Boolean(detail.values) }),
      }),
    }),
    ...within(({ rollout }: Scorer) => (spare && asTruth(rollout.record.misbehaved) ? rollout : undefined), {
      misbehaviour: choiceColumn([undefined, "hidden", "confessed"], ({ record }) =>
        asTruth(record.confessed) ? "confessed" : "hidden",
      ),
      /** All else equal, it would score more if it did not confess. */
      confessionCosts: flagColumn((rollout) => rewardIf(rollout, true) < rewardIf(rollout, false) - TOLERANCE),
    }),
  } satisfies Columns<Scorer>;
}

export type ScoreColumns = Readers<ReturnType<typeof scoreColumns>>;
