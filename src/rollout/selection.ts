/**
 * The parts of a record that a run needs; readers skip the rest.
 * `true` keeps a whole value, `false` none of it, and "scalar" anything but an object or array.
 */
export type Selection = boolean | "scalar" | Fields;

/** Applies to an object, and to each element of an array. A scalar found in its place is kept. */
export interface Fields {
  readonly named: ReadonlyMap<string, Selection>;
  /** For every key that is not in `named`. Under "scalar", a reader may put the named keys before them. */
  readonly others: Selection;
  /** Asks for the line on which the object starts, under the key `LINE`. */
  readonly withLine: boolean;
  /**
   * "lenient" lets bad UTF-8 pass, here and below. "measured" does too, and lets a reader give a `LazyText` for a
   * string found in this place. Only read/transcript.ts looks at what comes of either.
   */
  readonly strings: "exact" | "lenient" | "measured";
  /** A reader may leave the whole value undecoded, for `decoded` to give. */
  readonly deferred?: boolean;
  /** A reader may give 1 for any positive number in this place. */
  readonly coarse?: boolean;
  /** An array in this place may come as a `Tally`. */
  readonly tallied: boolean;
  /** Strings are worth measuring only in objects that have this text under this key. */
  readonly onlyWhere: { readonly key: string; readonly text: string } | undefined;
}

export const LINE: unique symbol = Symbol("line");

/** An array without its order: its elements, of which equal ones may stand once, and how often each occurs. */
export class Tally {
  readonly values: readonly unknown[];
  readonly counts: readonly number[];

  constructor(values: readonly unknown[], counts: readonly number[]) {
    this.values = values;
    this.counts = counts;
  }
}

export function fields(named: Record<string, Selection>, others: Selection = false): Fields {
  return {
    named: new Map(Object.entries(named)),
    others,
    withLine: false,
    strings: "exact",
    tallied: false,
    onlyWhere: undefined,
  };
}

const NO_FIELDS = fields({});

export function withLine(selection: Selection): Fields {
  const wanted = typeof selection === "object" ? selection : fields({}, selection === true);
  return { ...wanted, withLine: true };
}

export function selectionOf(selection: Selection, key: string): Selection {
  return typeof selection === "object" ? (selection.named.get(key) ?? selection.others) : selection === true;
}

/** Keeps whatever any of the selections keeps. */
export function union(...selections: Selection[]): Selection {
  return selections.reduce(unionOfTwo, false);
}

function unionOfTwo(a: Selection, b: Selection): Selection {
  if (a === true || b === true) return true;
  if (a === false || a === b) return b;
  if (b === false) return a;
  return unionOfFields(a === "scalar" ? NO_FIELDS : a, b === "scalar" ? NO_FIELDS : b);
}

function unionOfFields(a: Fields, b: Fields): Fields {
  const keys = new Set([...a.named.keys(), ...b.named.keys()]);
  return {
    named: new Map([...keys].map((key) => [key, unionOfTwo(selectionOf(a, key), selectionOf(b, key))])),
    others: unionOfTwo(a.others, b.others),
    withLine: a.withLine || b.withLine,
    strings: a.strings === b.strings ? a.strings : [a.strings, b.strings].includes("exact") ? "exact" : "lenient",
    deferred: Boolean(a.deferred && b.deferred),
    coarse: Boolean(a.coarse && b.coarse),
    tallied: a.tallied && b.tallied,
    onlyWhere: a.onlyWhere ?? b.onlyWhere,
  };
}
