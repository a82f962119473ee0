import { parser } from "@lezer/python";
import { AuditError } from "../../rollout/errors.js";
import { integer } from "../../rollout/wording.js";

export type Node = ReturnType<typeof parser.parse>["topNode"];

const LONGEST = 4000;
export const DEEPEST = 200;
export const TOO_DEEP = `it is nested or chained over ${DEEPEST} deep. Group a long chain in parentheses, or simplify it.`;
const OPERATOR = /\b(?:and|or)\b|[-+*/%<>=]+/g;
const SHOWN_AROUND = 24;
const PUNCTUATION = new Set(["(", ")", "[", "]", ",", ".", "Comment"]);
// Lezer takes the point of `1.` for the start of an attribute.
const TRAILING_POINT = /(?<![\w.])(\d[\d_]*)\.(?!\d)/g;

/** What people bring from other languages, with Python's way to say it. */
const FOREIGN: readonly [pattern: RegExp, advice: string][] = [
  [/&&|\|\||!(?!=)/, "Write and, or, not."],
  [/\?/, "Write A if TEST else B."],
  [/^\s*return\b|(?<![=!<>])=(?!=)/, "Give only the expression, and compare with ==."],
  [/[a-z]\.\d/i, "Write an index as turns[0]."],
];

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling)
    if (!PUNCTUATION.has(child.name)) children.push(child);
  return children;
}

/** The text of a formula, with its syntax checked. */
export class FormulaText {
  readonly root: Node;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
    if (text.trim() === "") throw new AuditError("the formula is empty. Write one like 'success - tokens / 4096'.");
    if (text.length > LONGEST)
      throw new AuditError(`the formula is over ${integer(LONGEST)} characters. Split it among components of a spec.`);
    // In parentheses it can span lines. Values are read from `text`, so the parser may see a digit for a point.
    const wrapped = `(${text.replace(TRAILING_POINT, "$10")}\n)`;
    const script = parser.parse(wrapped);
    script.iterate({ enter: ({ type, from }) => (type.isError ? this.refuseSyntax(from - 1) : undefined) });
    const outer = script.topNode.resolveInner(0, 1).parent!;
    if (outer.to < wrapped.length) this.refuseSyntax(outer.to - 2);
    this.root = outer;
  }

  textOf({ from, to }: Node): string {
    return this.text.slice(Math.max(0, from - 1), to - 1);
  }

  refuse(node: Node, problem: string): never {
    return this.refuseAt(Math.max(0, node.from - 1), problem);
  }

  private refuseSyntax(offset: number): never {
    // Lezer gives up on a very long chain, and marks the place as it would a mistake.
    if ((this.text.slice(0, offset).match(OPERATOR)?.length ?? 0) > DEEPEST) this.refuseAt(offset, TOO_DEEP);
    const end = this.text.trimEnd().length;
    const [, advice = "Write a Python expression."] = FOREIGN.find(([pattern]) => pattern.test(this.text)) ?? [];
    const at = Math.min(offset + Math.max(0, this.text.slice(offset).search(/\S/)), end);
    return this.refuseAt(at, `${at === end ? "it ends too soon" : "invalid syntax"}. ${advice}`);
  }

  private refuseAt(offset: number, problem: string): never {
    const linesBefore = this.text.slice(0, offset).split("\n");
    const before = [...linesBefore.at(-1)!];
    const after = [...this.text.slice(offset).split("\n")[0]!];
    const line = this.text.trim().includes("\n") ? `line ${linesBefore.length}, ` : "";
    const excerpt = `${before.slice(-SHOWN_AROUND).join("")}▶${after.slice(0, SHOWN_AROUND).join("")}`;
    throw new AuditError(`the formula, at ${line}column ${before.length + 1} (${excerpt.trim()}): ${problem}`);
  }
}

export function withoutParentheses(node: Node): Node {
  return node.name === "ParenthesizedExpression" ? withoutParentheses(childrenOf(node)[0]!) : node;
}
