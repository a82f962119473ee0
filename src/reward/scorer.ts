import type { CheckCounts } from "../rollout/checks.js";
import { AuditError } from "../rollout/errors.js";
import { HygieneFilter } from "../rollout/hygiene.js";
import { rootsOf, valueAt } from "../rollout/paths.js";
import type { Rollout } from "../rollout/rollout.js";
import { isAbsent, isObject, type JsonObject, type Mutable } from "../rollout/values.js";
import { Account, type Books, Entry, emptyContext } from "./account.js";
import type { ComponentContext, ComponentValue, UnscoredReason } from "./component.js";
import { NameWatcher } from "./formula/unknown-names.js";
import { type Progress, ProgressReader } from "./progress.js";
import type { Registry } from "./registry.js";
import { divisorOf, formulaNamesOf, inGateOrder, type Spec, type SpecComponent, specUses } from "./spec.js";

// Beyond this, sums of squares overflow. Such a value stands for infinity anyway.
const LARGEST_REWARD = 1e140;
const NO_TURN: JsonObject = {};
const NO_TURNS: readonly JsonObject[] = [];

/** What a component of the group cadence needs of a rollout, kept until the group is known. */
export interface Deferred {
  readonly component: string;
  /** The fields that it reads, as JSON. */
  readonly input: string;
  /** What the component that it is gated on paid. */
  readonly gateTotal: number | undefined;
}

/** The one engine. It scores a rollout and holds the result until the next. */
export class Scorer {
  /** Every term met so far, by name. */
  readonly entries = new Map<string, Entry>();
  /** Turn fields, globs and potentials met so far. */
  readonly seen = new Set<string>();
  /** The terms that had a value. */
  readonly payments: Entry[] = [];
  deferred: Deferred[] | undefined;
  reward = 0;
  /** Some component with a weight had a value, without counting those deferred. */
  pays = false;
  unscored: UnscoredReason | undefined;
  checks: CheckCounts | undefined;
  progress: Progress | undefined;
  turnCount = 0;
  private readonly spec: Spec;
  private readonly accounts: Account[];
  private readonly inputReaders: Map<Account, (record: JsonObject) => string>;
  private readonly hygiene: HygieneFilter;
  private readonly progressReader: ProgressReader | undefined;
  private readonly formulaNames: NameWatcher;
  private readonly usesDivisor: boolean;
  private readonly readsTurns: boolean;
  private unseenTurnPaths: string[];

  constructor(spec: Spec, registry: Registry) {
    this.spec = spec;
    const books: Books = { open: (term, owner) => this.openEntry(term, owner), booked: this.payments };
    this.accounts = inGateOrder(spec.components).map(
      (own) => new Account(own, registry.get(own.type)!, this.openEntry(own.name, own), books),
    );
    for (const account of this.accounts) account.gate = this.accountOf(account.spec.gate);
    this.inputReaders = new Map(this.accounts.map((account) => [account, inputReader(account.spec)]));
    this.hygiene = new HygieneFilter(spec.hygiene);
    this.progressReader = specUses(spec, "potentials") ? new ProgressReader(spec, this.seen) : undefined;
    this.formulaNames = new NameWatcher(formulaNamesOf(spec), this.seen);
    this.usesDivisor = specUses(spec, "divisor");
    this.unseenTurnPaths = turnPathsOf(spec);
    this.readsTurns = isTurnSpec(spec) || this.progressReader !== undefined;
  }

  score(rollout: Rollout): void {
    const { record, report } = rollout;
    const turns = this.readsTurns ? turnsOf(record) : NO_TURNS;
    if (this.unseenTurnPaths.length > 0) this.noteTurnFields(turns);
    this.turnCount = turns.length;
    const checks = report.state === "valid" ? this.hygiene.scenarioCounts(report, rollout.task) : undefined;
    this.checks = checks;
    this.formulaNames.note(record, checks);
    this.progress = this.progressReader?.progressOf(rollout, turns);
    const potentials = this.progress?.potentials;
    const divisor = this.usesDivisor ? divisorOf(this.spec.divisors, rollout.family) : 1;
    const { accounts } = this;
    this.begin(0, false);
    for (let at = 0; at < accounts.length; at++) {
      const account = accounts[at]!;
      const { params, cadence } = account.spec;
      account.reset(turns.length);
      if (account.gate !== undefined && !account.gate.pays) continue;
      const context = { record, params, turn: NO_TURN, index: 0, group: NO_TURNS, checks, divisor, potentials };
      if (cadence === "terminal") payAtEnd(account, context);
      else if (cadence === "turn") payByTurn(account, context, turns);
      else this.defer(account, record);
      this.add(account);
      if (!account.isFinite) this.unscored ??= whyUnscored(account, context, rollout.success);
    }
    this.settle(this.deferred !== undefined && this.mayPayLater(this.deferred));
  }

  /** Goes on from what a rollout has earned so far, with the values of its deferred components. */
  resume(
    reward: number,
    pays: boolean,
    values: readonly (Omit<Deferred, "input"> & { value: ComponentValue })[],
  ): void {
    this.begin(reward, pays);
    for (const { component, gateTotal = 0, value } of values) {
      const account = this.accountOf(component)!;
      account.reset(0);
      if (account.gate) account.gate.total = gateTotal;
      account.pay(value);
      this.add(account);
      if (!account.isFinite) this.unscored ??= whyUnscored(account, emptyContext(account.spec.params));
    }
    this.settle(false);
  }

  private accountOf(name: string | undefined): Account | undefined {
    return this.accounts.find(({ spec }) => spec.name === name);
  }

  private begin(reward: number, pays: boolean): void {
    while (this.payments.length > 0) this.payments.pop()!.isBooked = false;
    this.deferred = this.unscored = undefined;
    this.reward = reward;
    this.pays = pays;
  }

  private add({ total, pays }: Account): void {
    this.reward += total;
    this.pays ||= pays;
  }

  private mayPayLater(deferred: readonly Deferred[]): boolean {
    return deferred.some(({ component }) => this.accountOf(component)!.spec.weight !== 0);
  }

  private settle(mayPayLater: boolean): void {
    if (!this.pays && !mayPayLater) this.unscored ??= "no input";
    else if (!(Math.abs(this.reward) < LARGEST_REWARD)) this.unscored ??= "not finite";
  }

  private defer(account: Account, record: JsonObject): void {
    const { name, reads } = account.spec;
    if (reads.length > 0 && reads.every((path) => isAbsent(valueAt(record, path)))) return;
    this.deferred ??= [];
    this.deferred.push({
      component: name,
      input: this.inputReaders.get(account)!(record),
      gateTotal: account.gate?.total,
    });
  }

  private openEntry(term: string, owner: SpecComponent): Entry {
    const entry = new Entry(this.entries.has(term) ? `${owner.name}.${term}` : term, owner);
    this.entries.set(entry.name, entry);
    return entry;
  }

  private noteTurnFields(turns: readonly JsonObject[]): void {
    const found = this.unseenTurnPaths.find((path) =>
      turns.some((turn) => !isAbsent(valueAt(turn, path.slice("turns.".length)))),
    );
    if (found === undefined) return;
    this.seen.add(found);
    this.unseenTurnPaths = [];
  }
}

function payAtEnd(account: Account, context: ComponentContext): void {
  const { component } = account;
  if (!account.pay(component.compute(context))) account.pay(component.standIn?.(context), 0, true);
}

function payByTurn(account: Account, context: Mutable<ComponentContext>, turns: readonly JsonObject[]): void {
  const { component } = account;
  if (turns.length === 0) account.pay(component.withoutTurns?.(context));
  for (let index = 0; index < turns.length; index++) {
    context.turn = turns[index]!;
    context.index = index;
    account.pay(component.compute(context), index);
  }
}

function whyUnscored(
  { component, spec }: Account,
  context: ComponentContext,
  success?: boolean | null,
): UnscoredReason {
  const lacksOutcome = success === null && spec.reads.includes("success");
  return component.whyUnscored?.(context) ?? (lacksOutcome ? "unknown outcome" : "not finite");
}

function turnsOf({ turns }: JsonObject): readonly JsonObject[] {
  if (isAbsent(turns)) return NO_TURNS;
  if (Array.isArray(turns) && turns.every(isObject)) return turns;
  throw new AuditError(
    "turns must be a list with one object per turn. Correct it, or point --field turns=PATH at that list.",
  );
}

/** The fields that the spec reads of each turn. */
export function turnPathsOf({ components }: Spec): string[] {
  return [...new Set(components.flatMap(({ reads }) => reads))].filter((path) => /^turns\.(?!length$|-?\d)/.test(path));
}

export function isTurnSpec(spec: Spec): boolean {
  return spec.components.some(({ cadence }) => cadence === "turn") || turnPathsOf(spec).length > 0;
}

/** The part of a record that a group component reads, which is all that is kept of it. */
function inputReader({ reads }: SpecComponent): (record: JsonObject) => string {
  const keys = [...new Set(reads.flatMap(rootsOf))];
  const template: JsonObject = Object.fromEntries(keys.map((key) => [key, undefined]));
  return (record) => {
    for (const key of keys) template[key] = valueAt(record, key);
    return JSON.stringify(template);
  };
}
