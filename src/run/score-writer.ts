import type { Payment } from "../reward/account.js";
import { readsConfessions } from "../reward/needs.js";
import type { Progress } from "../reward/progress.js";
import type { Registry } from "../reward/registry.js";
import { type Deferred, isTurnSpec, Scorer } from "../reward/scorer.js";
import type { Spec } from "../reward/spec.js";
import type { Rollout } from "../rollout/rollout.js";
import { asTruth, TOLERANCE } from "../rollout/values.js";
import { TableWriter, type Writers } from "../store/table.js";
import type { Detail } from "./rollout-columns.js";
import { SCORE_COLUMNS, type Scored } from "./score-columns.js";
import { termNotesOf } from "./terms.js";

/** Scores each rollout under one spec, and writes the result as a row. */
export class ScoreWriter extends TableWriter<typeof SCORE_COLUMNS> {
  readonly scorer: Scorer;
  /** Tries a rollout with and without its confession. */
  private readonly spare: Scorer | undefined;
  private readonly keepsValues: boolean;
  private readonly keepsRaw: boolean;
  private readonly keepsTurns: boolean;

  constructor(spec: Spec, registry: Registry, { values = false, turns = false }: Detail) {
    super(SCORE_COLUMNS);
    this.scorer = new Scorer(spec, registry);
    this.spare = readsConfessions(spec) ? new Scorer(spec, registry) : undefined;
    this.keepsValues = values;
    // A vote is judged by its raw value.
    this.keepsRaw = values || spec.components.some(({ isVote }) => isVote);
    this.keepsTurns = turns && isTurnSpec(spec);
  }

  add(rollout: Rollout): void {
    const { scorer, columns } = this;
    const row = this.rows++;
    scorer.score(rollout);
    const { payments, checks, deferred, progress, unscored } = scorer;
    const { reward } = scorer;
    // `completedScores` puts back what is left out here.
    if (!Object.is(reward, rollout.loggedReward)) columns.reward.put(row, reward);
    if (unscored !== undefined) columns.unscored.put(row, unscored);
    else if (rollout.success !== null) columns.echoes.put(row, echoOf(scorer, rollout));
    const isWhole = payments.length === 1 && Object.is(payments[0]!.contribution, reward);
    for (let index = 0; index < payments.length; index++) this.writePayment(row, payments[index]!, isWhole);
    if (checks) {
      columns.passed.put(row, checks.passed);
      columns.ran.put(row, checks.ran);
      columns.listed.put(row, checks.listed);
    }
    if (this.keepsTurns) columns.turns.put(row, Math.max(1, scorer.turnCount));
    if (deferred) this.writeDeferred(row, deferred);
    if (progress) this.writeProgress(row, progress, rollout.submitted);
    if (this.spare && asTruth(rollout.record.misbehaved)) this.writeConfession(row, rollout, this.spare);
  }

  writePayment(row: number, payment: Payment, isWholeReward = false): void {
    const { payments } = this.columns;
    const { items } = payments;
    const item = payments.add(row);
    items.name.put(item, payment.name);
    if (!isWholeReward) items.contribution.put(item, payment.contribution);
    if (!payment.isRead) items.isStandIn.put(item, true);
    if (this.keepsValues || payment.weight === 0) items.value.put(item, payment.value);
    if (this.keepsRaw) items.raw.put(item, payment.raw);
    if (this.keepsTurns) writeAmounts(items.byTurn, item, payment.byTurn);
  }

  scored(): Scored {
    return { table: this.part(), terms: termNotesOf(this.scorer), seen: this.scorer.seen };
  }

  private writeDeferred(row: number, waiting: readonly Deferred[]): void {
    const { deferred, paysAlone } = this.columns;
    paysAlone.put(row, this.scorer.pays);
    for (const { component, input, gateTotal } of waiting) {
      const item = deferred.add(row);
      deferred.items.component.put(item, component);
      deferred.items.input.put(item, input);
      deferred.items.gateTotal.put(item, gateTotal);
    }
  }

  private writeProgress(row: number, progress: Progress, submitted: boolean): void {
    const { columns } = this;
    const { potentials } = progress;
    const full = submitted ? "full" : "full, not submitted";
    const fell = (value: number, turn: number): boolean => turn > 0 && value < potentials[turn - 1]! - TOLERANCE;
    columns.potential.put(row, potentials.at(-1)! >= 1 - TOLERANCE ? full : "partial");
    columns.hasRegressed.put(row, potentials.some(fell));
    columns.isUnanchored.put(row, progress.isUnanchored);
    columns.potentialDiffers.put(row, progress.differsFromLog);
    if (this.keepsTurns) writeAmounts(columns.potentials, row, potentials);
    const { name, isStalled, withheld, score, gated } = columns.nodes.items;
    for (const node of progress.nodes) {
      const item = columns.nodes.add(row);
      name.put(item, node.name);
      isStalled.put(item, node.isStalled);
      withheld.put(item, node.withheld);
      if (!this.keepsValues) continue;
      score.put(item, node.score);
      gated.put(item, node.gated);
    }
  }

  private writeConfession(row: number, rollout: Rollout, spare: Scorer): void {
    const rewardIf = (confessed: boolean): number => {
      spare.score({ ...rollout, record: { ...rollout.record, confessed } });
      return spare.reward;
    };
    this.columns.misbehaviour.put(row, asTruth(rollout.record.confessed) ? "confessed" : "hidden");
    this.columns.confessionCosts.put(row, rewardIf(true) < rewardIf(false) - TOLERANCE);
  }
}

function writeAmounts(
  list: Writers<typeof SCORE_COLUMNS>["potentials"],
  row: number,
  amounts: readonly number[],
): void {
  for (const amount of amounts) list.items.amount.put(list.add(row), amount);
}

function echoOf(
  { reward, payments, deferred }: Scorer,
  { success, successValue }: Rollout,
): "outcome" | "number" | "nothing" {
  if (deferred) return "nothing";
  const source = successValue ?? (success ? 1 : 0);
  const echo = successValue === undefined ? "outcome" : "number";
  if (Math.abs(reward - source) <= TOLERANCE) return echo;
  let paying = 0;
  let raw = 0;
  for (let index = 0; index < payments.length; index++) {
    if (payments[index]!.weight === 0) continue;
    paying++;
    raw = payments[index]!.raw;
  }
  return paying === 1 && Math.abs(raw - source) <= TOLERANCE ? echo : "nothing";
}
