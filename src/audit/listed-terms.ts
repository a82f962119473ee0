import type { Run } from "../run/run.js";

/** With more terms than this, a step or a rollout lists only those that it has. */
export const MOST_TERMS_LISTED = 100;

/** A rollout's terms by name, with an amount for each item of `run.paid`. */
export type TermLister = (row: number, amountOf: (item: number) => number) => Record<string, number>;

export function termLister({ paid, terms }: Run): TermLister {
  const nameAt = (item: number): string => paid.names[paid.nameAt(item)]!;
  if (terms.length > MOST_TERMS_LISTED) {
    return (row, amountOf) => {
      const items = Array.from({ length: paid.end(row) - paid.start(row) }, (_, at) => paid.start(row) + at);
      return Object.fromEntries(items.map((item) => [nameAt(item), amountOf(item)]));
    };
  }
  // Has every term as its own key, `__proto__` too, so that a copy takes plain assignments.
  const zeros = Object.fromEntries(terms.map(({ name }) => [name, 0]));
  return (row, amountOf) => {
    const listed = { ...zeros };
    for (let item = paid.start(row); item < paid.end(row); item++) listed[nameAt(item)] = amountOf(item);
    return listed;
  };
}
