import { AuditError, placeName } from "../rollout/errors.js";
import { compareText, TOLERANCE } from "../rollout/values.js";
import { plain, quoted } from "../rollout/wording.js";
import { Fact, HAS_OUTCOME, Mark } from "./marks.js";
import { labelAt, type Rows } from "./rows.js";
import type { Scores } from "./scores.js";

const STATES_RESULT = HAS_OUTCOME | Fact.HasLoggedReward | Fact.HasLoggedParts;

/** Finds the chunks and copies of one rollout within a group, and leaves the most complete to stand for them. */
export class DuplicateFinder {
  private readonly rows: Rows;
  private readonly scores: readonly Scores[];
  /** Open addressing over one group. A slot holds 1 + a position, so what earlier groups left needs no clearing. */
  private slots = new Int32Array(64);

  constructor(rows: Rows, scores: readonly Scores[]) {
    this.rows = rows;
    this.scores = scores;
  }

  mark(order: Int32Array, from: number, to: number): void {
    const { facts, id } = this.rows;
    const { numbers, texts } = id;
    const mask = Math.max(64, 1 << (33 - Math.clz32(to - from))) - 1;
    if (mask >= this.slots.length) this.slots = new Int32Array(mask + 1);
    const { slots } = this;
    let copies: Map<number, number[]> | undefined;
    for (let at = from; at < to; at++) {
      const row = order[at]!;
      if (!(facts[row]! & Fact.Named)) continue;
      let slot = texts.hashes[numbers[row]!]! & mask;
      while (slots[slot]! > from && !texts.areEqual(numbers[order[slots[slot]! - 1]!]!, numbers[row]!))
        slot = (slot + 1) & mask;
      if (slots[slot]! <= from) {
        slots[slot] = at + 1;
        continue;
      }
      const first = order[slots[slot]! - 1]!;
      copies ??= new Map();
      if (!copies.get(first)?.push(row)) copies.set(first, [first, row]);
    }
    if (copies) for (const rows of copies.values()) this.keepOne(rows);
  }

  /** Higher is more complete. Nothing in it depends on the order of the records. */
  private rankOf(row: number): number[] {
    const { rows, scores } = this;
    const count = (holds: (scored: Scores) => boolean): number => scores.filter(holds).length;
    return [
      Number(rows.has(row, STATES_RESULT)),
      count((scored) => scored.isScored(row)),
      scores.reduce((sum, { terms }) => sum + terms.filter(({ isRead }) => isRead[row]).length, 0),
      Number(rows.has(row, HAS_OUTCOME)),
      count((scored) => scored.has(row, Mark.HasReport)),
    ];
  }

  /** Among equally complete copies: the reward that looks worst for the spec, then anything that tells them apart. */
  private byContent(a: number, b: number, isSuccess: boolean): number {
    const { rows, scores } = this;
    const differences = scores.flatMap(({ reward, passed, table, prefix }) => [
      (isSuccess ? 1 : -1) * (reward[a]! - reward[b]!),
      passed[b]! - passed[a]!,
      ...table.namesUnder(`${prefix}input/`).map((name) => {
        const inputAt = (row: number): string =>
          table.texts(`${prefix}input/${name}`).at(table.read(`${prefix}input/${name}`, Int32Array)[row]!);
        return compareText(inputAt(a), inputAt(b));
      }),
    ]);
    return (
      differences.find(Boolean) ||
      rows.checksRan[b]! - rows.checksRan[a]! ||
      compareText(labelAt(rows.family, b), labelAt(rows.family, a))
    );
  }

  private keepOne(copies: number[]): void {
    const { rows, scores } = this;
    const having = (facts: number): number[] => copies.filter((row) => rows.has(row, facts));
    const withOutcome = this.agreed(having(HAS_OUTCOME), "outcome", (row) => Number(rows.successOf(row)));
    const withReward = this.agreed(having(Fact.HasLoggedReward), "reward", (row) => rows.loggedReward[row]!);
    const isSuccess = withOutcome !== undefined && rows.has(withOutcome, Fact.Success);
    const ranked = copies.map((row) => ({ row, rank: this.rankOf(row) }));
    const byRank = (a: (typeof ranked)[0], b: (typeof ranked)[0]): number =>
      b.rank.map((part, index) => part - a.rank[index]!).find(Boolean) ?? 0;
    const best = ranked.toSorted((a, b) => byRank(a, b) || this.byContent(a.row, b.row, isSuccess))[0]!;

    // Without a logged reward to vouch that they are one rollout, copies must earn the same.
    const equals =
      withReward === undefined ? ranked.filter((copy) => byRank(copy, best) === 0).map(({ row }) => row) : [];
    for (const scored of scores) {
      this.agreed(
        equals.filter((row) => scored.isScored(row)),
        `reward under ${scored.spec.name}`,
        (row) => scored.reward[row]!,
      );
    }
    const withReport = having(STATES_RESULT).find((row) => rows.reportStateOf(row) === "valid");
    if (withReport !== undefined && rows.reportStateOf(best.row) !== "valid") {
      throw new AuditError(
        `the id ${quoted(rows.idOf(best.row))} has its checks at ${placeName(rows.placeOf(withReport))} and the rest of its result here, and a rollout is scored from one record. Put them on the same one.`,
        rows.placeOf(best.row),
      );
    }

    for (const row of copies) if (row !== best.row) rows.facts[row]! |= Fact.Duplicate;
    if (withOutcome !== undefined && !rows.has(best.row, HAS_OUTCOME)) {
      rows.facts[best.row]! |= rows.facts[withOutcome]! & HAS_OUTCOME;
      // This reward was never held against its outcome, so "on every rollout" is no longer known.
      for (const { origins } of scores) for (const origin of origins.values()) origin.isEchoed &&= origin.isNumeric;
    }
    if (withReward !== undefined) {
      rows.facts[best.row]! |= Fact.HasLoggedReward;
      rows.loggedReward[best.row] = rows.loggedReward[withReward]!;
    }
  }

  /** The first of the rows, once they all have the same value. */
  private agreed(copies: number[], what: string, read: (row: number) => number): number | undefined {
    const [first] = copies;
    const other = copies.find((row) => Math.abs(read(row) - read(first!)) > TOLERANCE);
    if (first === undefined || other === undefined) return first;
    const shown = (row: number): string =>
      what === "outcome" ? (read(row) ? "success" : "failure") : plain(read(row));
    throw new AuditError(
      `the id ${quoted(this.rows.idOf(first))} is also at ${placeName(this.rows.placeOf(first))}, with another ${what} (${shown(first)} there, ${shown(other)} here). ` +
        "If these are different rollouts, give them their own ids or run; if the id names the task, add --field task=id.",
      this.rows.placeOf(other),
    );
  }
}
