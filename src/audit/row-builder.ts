import { rowsOf } from "../ledger/groups.js";
import type { Ledger } from "../ledger/ledger.js";
import { Fact, Mark } from "../ledger/marks.js";
import { labelAt } from "../ledger/rows.js";
import type { Scores } from "../ledger/scores.js";
import { divisorOf, specUses } from "../reward/spec.js";
import { type AuditSettings, GroupMeter } from "./measure/group-meter.js";
import { Worst } from "./measure/worst.js";
import type { GroupDetail, RolloutDetail, ScoredRow, TurnRow } from "./report.js";
import { TurnReturns } from "./turn-returns.js";

/** Turns rows of the ledger back into objects, with their advantages. */
export class RowBuilder {
  readonly advantages: Float64Array;
  private readonly ledger: Ledger;
  private readonly scores: Scores;
  private readonly meter: GroupMeter;
  private readonly turns: TurnReturns | undefined;
  /** Has every term as its own key, `__proto__` too, so that a copy takes plain assignments. */
  private readonly noComponents: Record<string, number>;

  constructor(ledger: Ledger, scores: Scores, settings: AuditSettings, withTurns = true) {
    this.ledger = ledger;
    this.scores = scores;
    this.meter = new GroupMeter(ledger.rows, scores, settings);
    this.advantages = new Float64Array(ledger.rows.count);
    this.turns = withTurns && scores.turns.rows > 0 ? new TurnReturns(scores) : undefined;
    this.noComponents = Object.fromEntries(scores.terms.map(({ name }) => [name, 0]));
  }

  /** Works out the advantages of a group's rollouts, and returns its margin. */
  prepare(group: number): number {
    const { groups } = this.ledger;
    const [from, to] = [groups.starts[group]!, groups.starts[group + 1]!];
    const { minMargin } = this.meter.measure(groups.order, from, to);
    for (let at = from; at < to; at++)
      this.advantages[groups.order[at]!] = this.meter.advantageOf(this.scores.reward[groups.order[at]!]!);
    this.turns?.fillGroup(rowsOf(groups, group));
    return minMargin;
  }

  prepareAll(): void {
    for (let group = 0; group < this.ledger.groups.count; group++) this.prepare(group);
  }

  /** Every rollout, in input order. */
  *all(): Generator<ScoredRow> {
    this.prepareAll();
    for (let row = 0; row < this.ledger.rows.count; row++)
      if (!this.ledger.rows.has(row, Fact.Duplicate)) yield this.rowAt(row);
  }

  detailAt(row: number): RolloutDetail {
    const { spec, passed, ran } = this.scores;
    const divisor = specUses(spec, "divisor")
      ? divisorOf(spec.divisors, labelAt(this.ledger.rows.family, row))
      : undefined;
    const checks = this.scores.has(row, Mark.HasReport) ? { passed: passed[row]!, ran: ran[row]!, divisor } : undefined;
    return { ...this.rowAt(row), checks };
  }

  /** The group's rows, best first. Of a large one, those `wanted`, the best failures and the worst successes. */
  shownRows(group: number, most: number, wanted: readonly number[] = []): number[] {
    const { rows, groups } = this.ledger;
    const rewardOf = (row: number): number =>
      this.scores.isScored(row) ? this.scores.reward[row]! : -Number.MAX_VALUE;
    const [successes, others] = [new Worst(most), new Worst(most)];
    for (const row of rowsOf(groups, group)) {
      if (rows.has(row, Fact.Success) && this.scores.isScored(row)) successes.offer(row, -rewardOf(row));
      else others.offer(row, rewardOf(row));
    }
    const someSuccesses = successes.items.slice(0, Math.max(most / 2, most - others.items.length));
    const shown = new Set([
      ...wanted.slice(0, most),
      ...someSuccesses,
      ...others.items.slice(0, most - someSuccesses.length),
    ]);
    return [...shown].sort((a, b) => rewardOf(b) - rewardOf(a) || a - b);
  }

  groupDetail(group: number, shown: readonly number[]): GroupDetail {
    const { rows, groups } = this.ledger;
    const margin = this.prepare(group);
    const members = rowsOf(groups, group);
    const first = members[0]!;
    return {
      name: labelAt(rows.group, first) || labelAt(rows.task, first) || rows.idOf(first),
      step: rows.stepOf(first),
      size: members.length,
      margin: Number.isFinite(margin) ? margin : null,
      rollouts: shown.map((row) => this.detailAt(row)),
    };
  }

  private rowAt(row: number): ScoredRow {
    const { rows } = this.ledger;
    const { terms, reward } = this.scores;
    const isScored = this.scores.isScored(row);
    const components = isScored ? { ...this.noComponents } : {};
    if (isScored) for (const { name, contribution } of terms) components[name] = contribution[row]!;
    const { file, line } = rows.placeOf(row);
    return {
      id: rows.idOf(row),
      task: labelAt(rows.task, row) || null,
      family: labelAt(rows.family, row) || null,
      success: rows.successOf(row),
      reward: isScored ? reward[row]! : null,
      advantage: isScored ? this.advantages[row]! : null,
      components,
      group: labelAt(rows.group, row) || undefined,
      step: rows.stepOf(row),
      file,
      line,
      unscored: this.scores.unscoredReasonOf(row),
      turns: this.turns && (isScored ? this.turnsAt(row, this.turns) : []),
    };
  }

  private turnsAt(row: number, { reward, returnToGo, advantage, contributions }: TurnReturns): TurnRow[] {
    const [from, to] = this.scores.turnRange(row);
    const potentials = this.scores.has(row, Mark.HasPotential)
      ? this.scores.turns.read("potential", Float64Array)
      : undefined;
    const turns: TurnRow[] = [];
    for (let turn = from; turn < to; turn++) {
      const components = { ...this.noComponents };
      for (const [index, { name }] of this.scores.terms.entries()) components[name] = contributions[index]![turn]!;
      turns.push({
        reward: reward[turn]!,
        return_to_go: returnToGo[turn]!,
        advantage: advantage[turn]!,
        potential: potentials?.[turn],
        components,
      });
    }
    return turns;
  }
}
