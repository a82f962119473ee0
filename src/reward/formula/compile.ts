import type { UnscoredReason } from "../component.js";
import { asLogged, asQuantity, type Inputs, meaningOf } from "./names.js";
import { COMPARISONS, type Comparator, isTrue, OPERATIONS, type Value } from "./operations.js";
import { TEXT_OPERATIONS } from "./text-operations.js";
import { isWord, type Name, type Tree } from "./tree.js";

/** A result of undefined is Python's None: a name that the rollout has no value for. */
type Step<Result = Value> = (inputs: Inputs) => Result;

/** A formula as closures. */
export class CompiledFormula {
  /** Why the last evaluation had no value: the first thing on which Python would have raised. Throwing is too slow. */
  fault: UnscoredReason | undefined;
  /** What the latest None lacked. */
  private lack: UnscoredReason = "no input";
  private readonly run: Step;

  constructor(tree: Tree) {
    this.run = this.compile(tree);
  }

  /** NaN if there is no number. */
  evaluate(inputs: Inputs): number {
    const value = this.valueFor(inputs);
    return typeof value === "number" ? value : Number.NaN;
  }

  /** As `evaluate`, but text stays. Undefined if there is no value. */
  valueFor(inputs: Inputs): Value | undefined {
    this.fault = undefined;
    const value = this.run(inputs);
    return this.fault === undefined ? value : undefined;
  }

  private checked(value: Value): Value {
    if (Number.isNaN(value)) this.fault ??= "not finite";
    return value;
  }

  /** Where a value is needed, and None is a fault. With `keepsText`, a logged "007" is not taken for 7. */
  private compile(tree: Tree, keepsText = false): Step {
    switch (tree.kind) {
      case "constant": {
        const { value } = tree;
        return () => value;
      }
      case "is None": {
        const [name] = tree.operands;
        const { find, convert } = meaningOf(name);
        const none = isWord(name, "error") ? "" : undefined;
        return (inputs) => Number(convert(find(inputs)) === none);
      }
      case "apply": {
        const operation: (a: Value, b: Value) => Value = OPERATIONS[tree.operation];
        const isOfText = tree.operation === "len" || tree.operation in TEXT_OPERATIONS;
        const isOfTruth = tree.operation === "not" || tree.operation === "bool";
        const [first, second] = tree.operands.map((operand) =>
          isOfTruth ? this.truth(operand) : this.compile(operand, isOfText),
        ) as [Step, Step?];
        if (!second) return (inputs) => this.checked(operation(first(inputs), 0));
        return (inputs) => this.checked(operation(first(inputs), second(inputs)));
      }
      case "compare":
        return this.chain(tree.comparisons, tree.operands);
      case "search": {
        const { pattern } = tree;
        const read = this.compile(tree.operands[0], true);
        return (inputs) => {
          const text = read(inputs);
          return this.checked(typeof text === "object" ? Number.NaN : Number(pattern.test(String(text))));
        };
      }
      default: {
        const step = this.orNone(tree, keepsText);
        return (inputs) => step(inputs) ?? this.noValue();
      }
    }
  }

  private noValue(): number {
    this.fault ??= this.lack;
    return Number.NaN;
  }

  /** Where only the truth of a value counts, and None is false. */
  private truth(tree: Tree): Step {
    const step = this.orNone(tree, false);
    return (inputs) => step(inputs) ?? 0;
  }

  /** Names give None, and `and`, `or` and `if` pass it on. */
  private orNone(tree: Tree, keepsText: boolean): Step<Value | undefined> {
    const each = (operands: readonly Tree[]): Step<Value | undefined>[] =>
      operands.map((operand) => this.orNone(operand, keepsText));
    if (tree.kind === "name") return this.name(tree, keepsText);
    if (tree.kind === "and" || tree.kind === "or") return firstThatIs(tree.kind === "or", each(tree.operands));
    if (tree.kind !== "if") return this.compile(tree);
    const test = this.truth(tree.operands[0]);
    const [then, otherwise] = each(tree.operands.slice(1));
    return (inputs) => (isTrue(test(inputs)) ? then!(inputs) : otherwise!(inputs));
  }

  private name(name: Name, keepsText: boolean): Step<Value | undefined> {
    const meaning = meaningOf(name);
    const { find } = meaning;
    const convert = keepsText && meaning.convert === asQuantity ? asLogged : meaning.convert;
    const lack = isWord(name, "success") ? "unknown outcome" : "no input";
    return (inputs) => {
      const value = convert(find(inputs));
      if (value !== undefined) return this.checked(value);
      this.lack = lack;
      return undefined;
    };
  }

  private chain(comparisons: readonly Comparator[], operands: readonly Tree[]): Step {
    const keepsText =
      comparisons.every((comparison) => !/^[<>]/.test(comparison)) ||
      operands.some((operand) => operand.kind === "constant" && typeof operand.value === "string");
    const steps = operands.map((tree) =>
      this.compile(tree, keepsText && (tree.kind === "name" || comparisons.some(isMembership))),
    );
    const tests = comparisons.map((comparison) => COMPARISONS[comparison]);
    return (inputs) => {
      let left = steps[0]!(inputs);
      for (let index = 0; index < tests.length; index++) {
        const right = steps[index + 1]!(inputs);
        if (this.checked(tests[index]!(left, right)) !== 1) return 0;
        left = right;
      }
      return 1;
    };
  }
}

const isMembership = (comparison: Comparator): boolean => comparison.endsWith("in");

/** Python's `or` and `and`: the first operand of this truth, else the last. */
function firstThatIs(truth: boolean, steps: readonly Step<Value | undefined>[]): Step<Value | undefined> {
  return (inputs) => {
    let value = steps[0]!(inputs);
    for (let index = 1; index < steps.length && isTrue(value ?? 0) !== truth; index++) value = steps[index]!(inputs);
    return value;
  };
}
