import type { Comparator, OperationName } from "./operations.js";

export interface Name {
  readonly kind: "name";
  /** Dotted, as in `turns.-1.score`. */
  readonly path: string;
  /** Written as one word, so it may be one of our own names, a logged term or a metric. */
  readonly isWord: boolean;
}

/** A parsed formula. Plain data, so that threads need no parser. True and False are 1 and 0. */
export type Tree =
  | Name
  | { readonly kind: "constant"; readonly value: number | string }
  | { readonly kind: "is None"; readonly operands: readonly [Name] }
  | { readonly kind: "apply"; readonly operation: OperationName; readonly operands: readonly Tree[] }
  | { readonly kind: "compare"; readonly comparisons: readonly Comparator[]; readonly operands: readonly Tree[] }
  | { readonly kind: "search"; readonly pattern: RegExp; readonly operands: readonly [text: Tree] }
  | { readonly kind: "and" | "or"; readonly operands: readonly Tree[] }
  | { readonly kind: "if"; readonly operands: readonly [test: Tree, then: Tree, otherwise: Tree] };

/** The names that a formula reads, in every branch, repeats included. */
export function namesIn(tree: Tree): Name[] {
  if (tree.kind === "constant") return [];
  return tree.kind === "name" ? [tree] : tree.operands.flatMap(namesIn);
}

/** What a formula looks for in text: the literals before `in`, those given to a method, and its patterns. */
export function textsSought(tree: Tree): (string | RegExp)[] {
  if (tree.kind === "constant" || tree.kind === "name") return [];
  const isSought = (at: number): boolean =>
    tree.kind === "compare"
      ? Boolean(tree.comparisons[at]?.endsWith("in"))
      : tree.kind === "apply" && at === 1 && /^(count|startswith|endswith)$/.test(tree.operation);
  const inOperands = tree.operands.flatMap((operand, at) =>
    operand.kind === "constant" && isSought(at) ? [String(operand.value)] : textsSought(operand),
  );
  return tree.kind === "search" ? [tree.pattern, ...inOperands] : inOperands;
}

export function isWord(tree: Tree, ...words: string[]): boolean {
  return tree.kind === "name" && tree.isWord && words.includes(tree.path);
}
