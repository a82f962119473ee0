import { isDeepStrictEqual } from "node:util";
import { type Range, UNIT_RANGE } from "../component.js";
import { clippedTo, hull, point, scaled, UNBOUNDED } from "../range.js";
import { NOT_NEGATIVE, OPERATION_RANGES, product, truthOf, truthRange } from "./operation-ranges.js";
import type { Comparator } from "./operations.js";
import { isWord, type Name, namesIn, type Tree } from "./tree.js";

/** What is known of names at one place in a formula. A name that is not listed can be anything. */
type Known = ReadonlyMap<string, Range>;

const COUNTS = ["passed", "ran", "tokens", "chars"];

const keyOf = ({ path, isWord }: Name): string => (isWord ? path : `record.${path}`);

/** Every value that a formula can have on a rollout of this outcome, by interval arithmetic. */
export function formulaRange(tree: Tree, success: boolean): Range {
  const counts = [...COUNTS, "divisor"].map((name) => [name, NOT_NEGATIVE] as const);
  return rangeOf(tree, new Map([...counts, ["truncated", UNIT_RANGE], ["success", point(Number(success))]]));
}

function rangeOf(tree: Tree, known: Known): Range {
  const range = rawRange(tree, known);
  // A range that is infinite throughout would make NaN of the sums that it enters.
  return { ...range, low: Math.min(range.low, Number.MAX_VALUE), high: Math.max(range.high, -Number.MAX_VALUE) };
}

function rawRange(tree: Tree, known: Known): Range {
  switch (tree.kind) {
    case "constant":
      return typeof tree.value === "number" ? point(tree.value) : UNBOUNDED;
    case "name":
      return known.get(keyOf(tree)) ?? UNBOUNDED;
    case "is None":
    case "search":
      return UNIT_RANGE;
    case "apply": {
      const [first, second] = tree.operands as [Tree, Tree?];
      const share = tree.operation === "/" ? shareRange(first, second!, known) : undefined;
      return (
        share ?? OPERATION_RANGES[tree.operation](rangeOf(first, known), second ? rangeOf(second, known) : UNBOUNDED)
      );
    }
    case "compare": {
      const ranges = tree.operands.map((operand) => comparedRange(operand, known));
      const truths = tree.comparisons.map((comparison, index) =>
        decide(comparison, ranges[index]!, ranges[index + 1]!),
      );
      return truthRange(truths.includes(false) ? false : truths.includes(undefined) ? undefined : true);
    }
    case "and":
    case "or":
      return tree.operands
        .map((operand) => rangeOf(operand, known))
        .reduceRight((rest, first) => {
          const truth = truthOf(first);
          if (truth === undefined) return hull(tree.kind === "or" ? first : falseValue(first), rest);
          return truth === (tree.kind === "or") ? first : rest;
        });
    case "if": {
      const [test, then, otherwise] = tree.operands;
      const truth = truthOf(rangeOf(test, known));
      const branch = (isMet: boolean): Range => rangeOf(isMet ? then : otherwise, narrowed(known, test, isMet));
      return truth === undefined ? hull(branch(true), branch(false)) : branch(truth);
    }
  }
}

/** What `and` gives when it stops early: 0, or else empty text. */
function falseValue(range: Range): Range {
  return range.low === -Infinity && range.high === Infinity ? UNBOUNDED : point(0);
}

/** A comparison may see a logged "7" as text, so what is known of it as a number does not count. */
function comparedRange(operand: Tree, known: Known): Range {
  const isNumber = operand.kind !== "name" || isWord(operand, ...COUNTS, "divisor", "truncated", "success");
  return isNumber ? rangeOf(operand, known) : UNBOUNDED;
}

/** Undefined if it can go either way. */
function decide(comparison: Comparator, a: Range, b: Range): boolean | undefined {
  if (comparison.endsWith("in")) return undefined;
  if (comparison === ">") return decide("<", b, a);
  if (comparison === ">=") return decide("<=", b, a);
  if (comparison === "<") return a.high < b.low ? true : a.low >= b.high ? false : undefined;
  if (comparison === "<=") return a.high <= b.low ? true : a.low > b.high ? false : undefined;
  if (a.high < b.low || b.high < a.low) return comparison === "!=";
  return a.low === b.high && a.high === b.low ? comparison === "==" : undefined;
}

/** What a branch knows from its test, where that compares names with constants: in `x if x < 1 else 1`, x ≤ 1. */
function narrowed(known: Known, test: Tree, isMet: boolean): Known {
  if (test.kind === "apply" && test.operation === "not") return narrowed(known, test.operands[0]!, !isMet);
  if (test.kind === (isMet ? "and" : "or"))
    return test.operands.reduce((soFar, operand) => narrowed(soFar, operand, isMet), known);
  if (test.kind !== "compare" || (!isMet && test.comparisons.length > 1)) return known;
  const result = new Map(known);
  const limit = (name: Tree, bound: Tree, isBelow: boolean): void => {
    if (name.kind !== "name" || namesIn(bound).length > 0) return;
    const { low, high } = rangeOf(bound, known);
    result.set(keyOf(name), clippedTo(rangeOf(name, result), isBelow ? [-Infinity, high] : [low, Infinity]));
  };
  for (const [index, comparison] of test.comparisons.entries()) {
    if (!/^[<>]/.test(comparison)) continue;
    const isLeftBelow = comparison.startsWith("<") === isMet;
    limit(test.operands[index]!, test.operands[index + 1]!, isLeftBelow);
    limit(test.operands[index + 1]!, test.operands[index]!, !isLeftBelow);
  }
  return result;
}

/**
 * A count over something that holds it, as in `passed / ran` or `0.5 * passed / (passed + divisor)`. Taken apart, both
 * sides are unbounded. Undefined for any other quotient.
 */
function shareRange(part: Tree, whole: Tree, known: Known): Range | undefined {
  if (part.kind === "apply" && part.operation === "negative") {
    const share = shareRange(part.operands[0]!, whole, known);
    return share && scaled(share, -1);
  }
  if (part.kind === "apply" && part.operation === "*") {
    const [first, second] = part.operands as [Tree, Tree];
    const [factor, count] = isWord(second, ...COUNTS) ? [first, second] : [second, first];
    const share = count.kind === "name" ? shareRange(count, whole, known) : undefined;
    return share && product(rangeOf(factor, known), share);
  }
  if (!isWord(part, ...COUNTS)) return undefined;
  const holdsPart = (tree: Tree): boolean =>
    isDeepStrictEqual(tree, part) || (isWord(part, "passed") && isWord(tree, "ran"));
  if (holdsPart(whole)) return UNIT_RANGE;
  if (whole.kind !== "apply" || !whole.operands.some(holdsPart)) return undefined;
  if (whole.operation === "max") return UNIT_RANGE;
  const rest = whole.operands[holdsPart(whole.operands[0]!) ? 1 : 0];
  if (whole.operation !== "+" || !rest) return undefined;
  if (isWord(rest, "divisor")) return { ...UNIT_RANGE, highOpen: true };
  const added = rest.kind === "constant" ? Number(rest.value) : -1;
  // An epsilon against dividing by 0 can be lost in rounding, and then the share is 1.
  return added >= 0 ? { ...UNIT_RANGE, highOpen: added >= 1 } : undefined;
}
