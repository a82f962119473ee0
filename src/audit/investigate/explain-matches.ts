import { meaningOf } from "../../reward/formula/names.js";
import { type Name, namesIn, type Tree, textsSought } from "../../reward/formula/tree.js";
import type { Questions } from "../../reward/questions.js";
import { excerptAround, spansOf } from "../../rollout/excerpt.js";
import type { JsonObject } from "../../rollout/values.js";

/** Characters on either side of a match. */
const CONTEXT = 160;

/** What `--where` looks for, and the texts that it looks in. */
export interface Search {
  readonly sought: (string | RegExp)[];
  readonly sources: Name[];
}

function lowersText(tree: Tree): boolean {
  if (tree.kind === "constant" || tree.kind === "name") return false;
  return (tree.kind === "apply" && tree.operation === "lower") || tree.operands.some(lowersText);
}

function inAnyCase(sought: string | RegExp): RegExp {
  if (typeof sought === "string") return new RegExp(sought.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  return new RegExp(sought, `${sought.flags.replace("i", "")}i`);
}

/** Looks through the definitions that the expression uses. */
export function searchOf(where: Tree, definitions: Questions["definitions"]): Search {
  const trees = [where];
  const sources = new Map(namesIn(where).map((name) => [name.path, name]));
  // A definition uses only those before it.
  for (const { name, tree } of definitions.toReversed()) {
    if (![name, `defined.${name}`].filter((path) => sources.delete(path)).length) continue;
    trees.push(tree);
    for (const used of namesIn(tree)) sources.set(used.path, used);
  }
  const sought = trees.flatMap(textsSought);
  return { sought: trees.some(lowersText) ? sought.map(inAnyCase) : sought, sources: [...sources.values()] };
}

export interface Match {
  /** The name of the text, such as `commands`. */
  readonly source: string;
  /** The first few places that match, in their context. */
  readonly excerpt: string;
}

/** Where the search finds something in this record, and the words that it finds. */
export function matchesIn(record: JsonObject, { sought, sources }: Search): { matched: Match[]; marks: string[] } {
  const marks = new Set<string>();
  const matched = sources.flatMap((name) => {
    const text = meaningOf(name).find({ record, checks: undefined, divisor: Number.NaN });
    if (typeof text !== "string") return [];
    const spans = spansOf(text, sought);
    for (const [start, end] of spans) marks.add(text.slice(start, Math.min(end, start + 4 * CONTEXT)));
    return spans.length > 0 ? { source: name.path, excerpt: excerptAround(text, spans, CONTEXT) } : [];
  });
  return { matched, marks: [...marks] };
}
