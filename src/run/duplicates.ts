import type { Spec } from "../reward/spec.js";
import { groupedBy } from "../rollout/collections.js";
import { AuditError, placeName } from "../rollout/errors.js";
import { compareText, TOLERANCE } from "../rollout/values.js";
import { plain, quoted } from "../rollout/wording.js";
import { sharedArray } from "../store/data.js";
import { FirstSeen } from "./first-seen.js";
import { idOf, placeOf } from "./places.js";
import type { RolloutColumns } from "./rollout-columns.js";
import type { ScoreColumns } from "./score-columns.js";

/** What a rollout takes from another of its chunks, if the one that stands for it lacks it. */
const BORROWED = ["success", "loggedSuccess", "loggedReward", "loggedAdvantage"] as const;

/** Finds the chunks and copies of one rollout within a group, and leaves the most complete to stand for them. */
export class DuplicateFinder {
  readonly isCopy: Uint8Array;
  /** For each of those columns, a row and the row whose value it takes. */
  readonly lenders = new Map(BORROWED.map((name) => [name, new Map<number, number>()]));
  private readonly columns: RolloutColumns;
  private readonly scores: readonly ScoreColumns[];
  private readonly specs: readonly Spec[];
  private readonly seen = new FirstSeen();

  constructor(columns: RolloutColumns, rows: number, scores: readonly ScoreColumns[], specs: readonly Spec[]) {
    this.isCopy = sharedArray(Uint8Array, rows);
    this.columns = columns;
    this.scores = scores;
    this.specs = specs;
  }

  /** Among the rows of `order` from `from` up to `to`. Returns whether it found any. */
  mark(order: Int32Array, from: number, to: number): boolean {
    const {
      seen,
      columns: { id, isNamed },
    } = this;
    if (!isNamed.exists || to - from < 2) return false;
    const { hashes } = id.texts;
    let alike: Map<number, number[]> | undefined;
    seen.clear(to - from);
    for (let at = from; at < to; at++) {
      const row = order[at]!;
      if (isNamed.values[row] === 0) continue;
      const first = seen.firstWith(hashes[id.values[row]!]!, row);
      if (first === row) continue;
      alike ??= new Map();
      if (!alike.get(first)?.push(row)) alike.set(first, [first, row]);
    }
    if (alike) this.keepOneOfEach(alike.values());
    return alike !== undefined;
  }

  /** Each list has ids of one hash, which need not be one id. */
  private keepOneOfEach(lists: Iterable<number[]>): void {
    for (const rows of lists)
      for (const copies of groupedBy(rows, (row) => this.columns.id.at(row)).values())
        if (copies.length > 1) this.keepOne(copies);
  }

  private statesResult(row: number): boolean {
    const { success, loggedReward, hasLoggedTerms } = this.columns;
    return success.at(row) !== null || loggedReward.has(row) || hasLoggedTerms.at(row);
  }

  /** Higher is more complete. Nothing in it depends on the order of the records. */
  private rankOf(row: number): number[] {
    const { columns, scores } = this;
    const termsRead = scores.flatMap(({ payments }) => payments.map(row, (item, { isStandIn }) => !isStandIn.at(item)));
    return [
      Number(this.statesResult(row)),
      scores.filter(({ unscored }) => unscored.at(row) === undefined).length,
      termsRead.filter(Boolean).length,
      Number(columns.success.at(row) !== null),
      Number(columns.report.at(row) === "valid"),
    ];
  }

  /** Among equally complete copies: the reward that looks worst for the spec, then anything that tells them apart. */
  private byContent(a: number, b: number, isSuccess: boolean): number {
    const { checksRan, family } = this.columns;
    const differences = this.scores.flatMap(({ reward, passed, deferred }) => {
      const inputsOf = (row: number): string => deferred.map(row, (item, { input }) => input.at(item)).join();
      return [
        (isSuccess ? 1 : -1) * (reward.at(a) - reward.at(b)),
        passed.at(b) - passed.at(a),
        compareText(inputsOf(a), inputsOf(b)),
      ];
    });
    return differences.find(Boolean) || checksRan.at(b) - checksRan.at(a) || compareText(family.at(b), family.at(a));
  }

  private keepOne(copies: number[]): void {
    const { columns, scores, specs } = this;
    const { success, loggedReward, report } = columns;
    const withOutcome = this.agreed(copies, "outcome", (row) => Number(success.at(row) ?? Number.NaN));
    const withReward = this.agreed(copies, "reward", (row) => loggedReward.at(row));
    const isSuccess = withOutcome !== undefined && success.at(withOutcome) === true;

    const ranked = copies.map((row) => ({ row, rank: this.rankOf(row) }));
    const byRank = (a: (typeof ranked)[0], b: (typeof ranked)[0]): number =>
      b.rank.map((part, index) => part - a.rank[index]!).find(Boolean) ?? 0;
    const best = ranked.toSorted((a, b) => byRank(a, b) || this.byContent(a.row, b.row, isSuccess))[0]!;
    // Without a logged reward to vouch that they are one rollout, copies must earn the same.
    const equals =
      withReward === undefined ? ranked.filter((copy) => byRank(copy, best) === 0).map(({ row }) => row) : [];
    for (const [index, { reward, unscored }] of scores.entries())
      this.agreed(equals, `reward under ${specs[index]!.name}`, (row) =>
        unscored.at(row) ? Number.NaN : reward.at(row),
      );

    const withReport = copies.find((row) => this.statesResult(row) && report.at(row) === "valid");
    if (withReport !== undefined && report.at(best.row) !== "valid") {
      throw new AuditError(
        `the id ${quoted(idOf(columns, best.row))} has its checks at ${placeName(placeOf(columns, withReport))} and the rest of its result here, and a rollout is scored from one record. Put them on the same one.`,
        placeOf(columns, best.row),
      );
    }
    for (const row of copies) if (row !== best.row) this.isCopy[row] = 1;
    for (const [name, lenders] of this.lenders) {
      const has = (row: number): boolean => !Number.isNaN(columns[name].at(row) ?? Number.NaN);
      const lender = copies.find(has);
      if (lender !== undefined && !has(best.row)) lenders.set(best.row, lender);
    }
  }

  /** The first of the rows that have a value, once they all have the same. */
  private agreed(copies: number[], what: string, read: (row: number) => number): number | undefined {
    const first = copies.find((row) => !Number.isNaN(read(row)));
    if (first === undefined) return undefined;
    const other = copies.find((row) => Math.abs(read(row) - read(first)) > TOLERANCE);
    if (other === undefined) return first;
    const shown = (row: number): string =>
      what === "outcome" ? (read(row) ? "success" : "failure") : plain(read(row));
    throw new AuditError(
      `the id ${quoted(idOf(this.columns, first))} is also at ${placeName(placeOf(this.columns, first))}, with another ${what} (${shown(first)} there, ${shown(other)} here). ` +
        "If these are different rollouts, give them their own ids or run; if the id names the task, add --field task=id.",
      placeOf(this.columns, other),
    );
  }
}
