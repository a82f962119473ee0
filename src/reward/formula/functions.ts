import type { OperationName } from "./operations.js";
import type { Tree } from "./tree.js";

export interface Signature {
  readonly fewest: number;
  readonly most: number;
  /** How to call it, for an error message. */
  readonly usage: string;
  build(...operands: Tree[]): Tree;
}

export function apply(operation: OperationName, ...operands: Tree[]): Tree {
  return { kind: "apply", operation, operands };
}

function ofOne(name: OperationName): [string, Signature] {
  return [name, { fewest: 1, most: 1, usage: "x", build: (x) => apply(name, x) }];
}

function ofMany(name: "min" | "max"): [string, Signature] {
  // The arguments are split in halves, so that many of them make no deep tree.
  const build = (...all: Tree[]): Tree =>
    all.length === 1
      ? all[0]!
      : apply(name, build(...all.slice(0, all.length >> 1)), build(...all.slice(all.length >> 1)));
  return [name, { fewest: 2, most: Infinity, usage: "a, b, …", build }];
}

function logarithm(x: Tree, base?: Tree): Tree {
  return base ? apply("/", logarithm(x), logarithm(base)) : apply("log", x);
}

function clip(x: Tree, low: Tree, high: Tree): Tree {
  return apply("min", apply("max", x, low), high);
}

const NO_DIGITS: Tree = { kind: "constant", value: 0 };

export const FUNCTIONS: ReadonlyMap<string, Signature> = new Map([
  ofMany("min"),
  ofMany("max"),
  ["clip", { fewest: 3, most: 3, usage: "x, low, high", build: clip }],
  ["log", { fewest: 1, most: 2, usage: "x", build: logarithm }],
  ["round", { fewest: 1, most: 2, usage: "x, digits", build: (x, digits = NO_DIGITS) => apply("round", x, digits) }],
  ...(["abs", "exp", "sqrt", "tanh", "float", "int", "bool", "len"] as const).map(ofOne),
]);

function ofText(name: OperationName): [string, Signature] {
  return [name, { fewest: 1, most: 1, usage: '"text"', build: (text, other) => apply(name, text, other) }];
}

function strip(text: Tree, characters?: Tree): Tree {
  return characters ? apply("strip", text, characters) : apply("trim", text);
}

/** Each is built from the text that it is called on, and then its arguments. */
export const METHODS: ReadonlyMap<string, Signature> = new Map([
  ...(["count", "startswith", "endswith"] as const).map(ofText),
  ["lower", { fewest: 0, most: 0, usage: "", build: (text) => apply("lower", text) }],
  ["strip", { fewest: 0, most: 1, usage: "", build: strip }],
]);

const MODULE = /^(?:math|np|numpy|torch)\./;
const SYNONYMS = new Map(Object.entries({ minimum: "min", maximum: "max", clamp: "clip", fabs: "abs" }));
const CONSTANTS = new Map(Object.entries({ pi: Math.PI, e: Math.E, inf: Infinity }));

/** Whether a dotted name such as `np.clip` is a function, and not a method of some text. */
export function isInModule(written: string): boolean {
  return MODULE.test(written) || /^re\.\w+$/.test(written);
}

/** Our name for a function as a trainer spells it, such as `np.minimum`. */
export function functionName(written: string): string {
  const name = written.replace(MODULE, "");
  return SYNONYMS.get(name) ?? name;
}

/** The value of a path such as `math.pi`. */
export function moduleConstant(path: string): number | undefined {
  return MODULE.test(path) ? CONSTANTS.get(path.replace(MODULE, "")) : undefined;
}
