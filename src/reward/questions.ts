import { HygieneFilter } from "../rollout/hygiene.js";
import type { Rollout } from "../rollout/rollout.js";
import type { JsonObject } from "../rollout/values.js";
import { CompiledFormula } from "./formula/compile.js";
import { type Inputs, meaningOf } from "./formula/names.js";
import { isTrue } from "./formula/operations.js";
import { type Name, namesIn, type Tree } from "./formula/tree.js";
import { NameWatcher } from "./formula/unknown-names.js";
import { divisorOf, type Spec } from "./spec.js";

/** What `--define` and `--where` ask of each rollout. Plain data, so that threads can share it. */
export interface Questions extends Pick<Spec, "hygiene" | "divisors"> {
  /** Each may use those before it. */
  readonly definitions: readonly { readonly name: string; readonly tree: Tree }[];
  readonly where: Tree | undefined;
  /** The definition that `--success` names, if it names one. */
  readonly outcome: string | undefined;
}

export function namesAsked({ definitions, where }: Questions): Name[] {
  return [...definitions.map(({ tree }) => tree), ...(where ? [where] : [])].flatMap(namesIn);
}

export function pathsAsked(questions: Questions): string[] {
  return namesAsked(questions).flatMap((name) => meaningOf(name).reads);
}

/** Of a record that `Answers` has seen. Defined text is only for later formulas, and is never kept. */
export function definedNumbers({ defined }: JsonObject): [name: string, value: unknown][] {
  return Object.entries(defined as JsonObject).filter(([, value]) => Number.isFinite(value));
}

/** Works out one thread's answers. They go on the record, where later formulas find them. */
export class Answers {
  private readonly questions: Questions;
  private readonly definitions: { name: string; formula: CompiledFormula }[];
  private readonly where: CompiledFormula | undefined;
  private readonly hygiene: HygieneFilter;
  private readonly names: NameWatcher;
  private readonly decide: (value: unknown) => boolean | null;

  /** `seen` gets the names that some record has. `decide` makes an outcome of the value that `--success` names. */
  constructor(questions: Questions, seen: Set<string>, decide: (value: unknown) => boolean | null) {
    this.questions = questions;
    this.definitions = questions.definitions.map(({ name, tree }) => ({ name, formula: new CompiledFormula(tree) }));
    this.where = questions.where && new CompiledFormula(questions.where);
    this.hygiene = new HygieneFilter(questions.hygiene);
    this.names = new NameWatcher(namesAsked(questions), seen);
    this.decide = decide;
  }

  /** The rollout with its defined values, or undefined if `--where` leaves it out. */
  apply(logged: Rollout): Rollout | undefined {
    const { outcome, divisors } = this.questions;
    const { record, report, task, family } = logged;
    const checks = report.state === "valid" ? this.hygiene.scenarioCounts(report, task) : undefined;
    const inputs: Inputs = { record, checks, divisor: divisorOf(divisors, family) };
    const defined: JsonObject = {};
    record.defined = defined;
    for (const { name, formula } of this.definitions) defined[name] = formula.valueFor(inputs) ?? null;
    this.names.note(record, checks);
    let rollout = logged;
    if (outcome !== undefined) {
      const success = logged.submitted && this.decide(defined[outcome]);
      record.success = success;
      rollout = { ...logged, success, successValue: undefined };
    }
    return !this.where || isTrue(this.where.valueFor(inputs) ?? 0) ? rollout : undefined;
  }
}
