import { messageOf } from "../../rollout/errors.js";
import { numberLiteral, stringLiteral } from "../../rollout/python-literals.js";
import { nearest, quoted } from "../../rollout/wording.js";
import { apply, FUNCTIONS, functionName, isInModule, METHODS, moduleConstant, type Signature } from "./functions.js";
import { COMPARISONS, type Comparator, OPERATIONS, type OperationName } from "./operations.js";
import { pythonPattern } from "./python-pattern.js";
import { childrenOf, DEEPEST, FormulaText, type Node, TOO_DEEP } from "./source.js";
import type { Tree } from "./tree.js";

const LONGEST_PATH = 10;
const TEST_WORDS = new Set(["and", "or", "not", "is", "in", "CompareOp"]);

export function parseFormula(text: string): Tree {
  const source = new FormulaText(text);
  return treeOf(source, source.root);
}

export function treeOf(source: FormulaText, node: Node): Tree {
  return new TreeBuilder(source).build(node);
}

function isTest(node: Node): boolean {
  return /^(Binary|Unary)Expression$/.test(node.name) && childrenOf(node).some(({ name }) => TEST_WORDS.has(name));
}

function isList({ name }: Node): boolean {
  return name === "TupleExpression" || name === "ArrayExpression";
}

/** The operands and words of a test, in written order. */
function flattened(node: Node): Node[] {
  return isTest(node) ? childrenOf(node).flatMap(flattened) : [node];
}

function splitAt(nodes: Node[], word: string): Node[][] {
  const parts: Node[][] = [[]];
  for (const node of nodes) {
    if (node.name === word) parts.push([]);
    else parts.at(-1)!.push(node);
  }
  return parts;
}

/** From Lezer's syntax tree, which covers all of Python, to ours. Whatever is not handled here is refused. */
class TreeBuilder {
  private readonly source: FormulaText;
  private depth = 0;

  constructor(source: FormulaText) {
    this.source = source;
  }

  build(node: Node): Tree {
    return this.nested(node, () => (isTest(node) ? this.test(flattened(node)) : this.expression(node)));
  }

  private nested(node: Node, build: () => Tree): Tree {
    if (++this.depth > DEEPEST) this.source.refuse(node, TOO_DEEP);
    const tree = build();
    this.depth--;
    return tree;
  }

  private expression(node: Node): Tree {
    const { source } = this;
    const parts = childrenOf(node);
    const part = (index: number): Tree => this.build(parts[index]!);
    switch (node.name) {
      case "ParenthesizedExpression":
        return part(0);
      case "Boolean":
        return { kind: "constant", value: Number(source.textOf(node) === "True") };
      case "Number": {
        const value = numberLiteral(source.textOf(node));
        return { kind: "constant", value: value ?? source.refuse(node, "this is no real number. Write it like 0.25.") };
      }
      case "String":
      case "ContinuedString":
        return {
          kind: "constant",
          value: (node.name === "String" ? [node] : parts).map((own) => this.text(own)).join(""),
        };
      case "VariableName":
      case "MemberExpression":
        return this.name(node);
      case "UnaryExpression":
        return apply(this.operator(parts[0]!) === "-" ? "negative" : "positive", part(1));
      case "BinaryExpression":
        return apply(this.operator(parts[1]!), part(0), part(2));
      case "ConditionalExpression":
        return { kind: "if", operands: [part(2), part(0), part(4)] };
      case "CallExpression":
        return this.call(parts[0]!, childrenOf(parts[1]!));
      case "None":
        return source.refuse(node, "None can only follow `NAME is` or `NAME is not`.");
      default:
        return source.refuse(node, "a formula cannot hold this. Use numbers, text, names, operators and if/else.");
    }
  }

  private text(node: Node): string {
    const value = stringLiteral(this.source.textOf(node));
    return value ?? this.source.refuse(node, "this text has a prefix or escape that cannot be read. Write it plainly.");
  }

  private operator(node: Node): OperationName {
    const text = this.source.textOf(node);
    if (Object.hasOwn(OPERATIONS, text)) return text as OperationName;
    const advice = text === "^" ? "Write a power as **." : "Use + - * / // % **, and, or, not.";
    return this.source.refuse(node, `a formula has no operator ${text}. ${advice}`);
  }

  /** Lezer binds `not` too loosely and nests chains of comparisons, so their precedence is settled here. */
  private test(nodes: Node[]): Tree {
    for (const kind of ["or", "and"] as const) {
      const parts = splitAt(nodes, kind);
      if (parts.length > 1) return { kind, operands: parts.map((part) => this.test(part)) };
    }
    if (nodes[0]!.name === "not") return this.nested(nodes[0]!, () => apply("not", this.test(nodes.slice(1))));
    return nodes.length === 1 ? this.build(nodes[0]!) : (this.noneTest(nodes) ?? this.chain(nodes));
  }

  private noneTest([subject, ...rest]: Node[]): Tree | undefined {
    const words = rest.map((node) => this.source.textOf(node)).join(" ");
    if (!/^(is|is not|==|!=) None$/.test(words)) return undefined;
    const tested = this.build(subject!);
    if (tested.kind !== "name" && tested.kind !== "search")
      return this.source.refuse(subject!, "only a name can be None. Test the name itself.");
    const test: Tree = tested.kind === "name" ? { kind: "is None", operands: [tested] } : apply("not", tested);
    return /not|!/.test(words) ? apply("not", test) : test;
  }

  private chain(nodes: Node[]): Tree {
    const comparisons: Comparator[] = [];
    const operands: Node[] = [];
    for (const [at, node] of nodes.entries()) {
      const text = node.name === "not" && nodes[at + 1]?.name === "in" ? "not in" : this.source.textOf(node);
      if (!TEST_WORDS.has(node.name)) operands.push(node);
      else if (!Object.hasOwn(COMPARISONS, text))
        this.source.refuse(node, `"${text}" cannot stand here. Compare with < <= > >= == != in or not in.`);
      else if (nodes[at - 1]?.name !== "not") comparisons.push(text as Comparator);
    }
    const [left, right] = operands as [Node, Node];
    if (comparisons.length > 1 || !comparisons[0]!.endsWith("in") || !isList(right))
      return { kind: "compare", comparisons, operands: operands.map((operand) => this.build(operand)) };
    const member = this.build(left);
    const test = this.anyOf(right, (item) => ({ kind: "compare", comparisons: ["=="], operands: [member, item] }));
    return comparisons[0] === "in" ? test : apply("not", test);
  }

  /** A list that is written out stands for a test of each of its items. */
  private anyOf(list: Node, test: (item: Tree) => Tree): Tree {
    const tests = childrenOf(list).map((item) => test(this.build(item)));
    return tests.length === 0 ? { kind: "constant", value: 0 } : { kind: "or", operands: tests };
  }

  private call(callee: Node, args: Node[]): Tree {
    const written = this.source.textOf(callee);
    if (written === "re.search") return this.search(callee, args);
    if (callee.name === "MemberExpression" && !isInModule(written)) return this.method(callee, args);
    const name = functionName(written);
    const signature = FUNCTIONS.get(name);
    if (!signature) {
      const advice = nearest(name, [...FUNCTIONS.keys(), "re.search"]);
      return this.source.refuse(callee, `there is no function ${quoted(written)}. ${advice}`);
    }
    this.checkArguments(callee, name, signature, args);
    return signature.build(...args.map((arg) => this.build(arg)));
  }

  private method(callee: Node, args: Node[]): Tree {
    const [owner, property] = childrenOf(callee) as [Node, Node];
    const name = this.source.textOf(property);
    const signature = METHODS.get(name);
    if (!signature)
      return this.source.refuse(property, `text has no method ${quoted(name)}. ${nearest(name, METHODS.keys())}`);
    this.checkArguments(property, name, signature, args);
    const text = this.build(owner);
    if (name.endsWith("swith") && isList(args[0]!)) return this.anyOf(args[0]!, (item) => signature.build(text, item));
    return signature.build(text, ...args.map((arg) => this.build(arg)));
  }

  private checkArguments(callee: Node, name: string, { fewest, most, usage }: Signature, args: Node[]): void {
    if (args.some((arg) => arg.name === "AssignOp") || args.length < fewest || args.length > most)
      this.source.refuse(callee, `these arguments do not fit. Write ${name}(${usage}).`);
  }

  private search(callee: Node, args: Node[]): Tree {
    const [written, text] = args.length === 2 ? args.map((arg) => this.build(arg)) : [];
    if (written?.kind !== "constant" || typeof written.value !== "string" || !text)
      return this.source.refuse(
        callee,
        'write re.search(r"PATTERN", TEXT), with any flags in the pattern, as in (?i).',
      );
    try {
      return { kind: "search", pattern: pythonPattern(written.value), operands: [text] };
    } catch (error) {
      return this.source.refuse(args[0]!, `this pattern cannot be read: ${messageOf(error).split(": ").at(-1)}.`);
    }
  }

  private name(node: Node): Tree {
    const keys: string[] = [];
    let head = node;
    for (; head.name === "MemberExpression"; head = head.firstChild!) keys.unshift(this.key(childrenOf(head)[1]!));
    if (head.name !== "VariableName") this.source.refuse(head, "only a name has fields. Start the path with one.");
    const word = this.source.textOf(head);
    // `record["a b"]` reaches a field whose name is no Python word, or is one of ours.
    const path = (word === "record" && keys.length > 0 ? keys : [word, ...keys]).join(".");
    if (path.split(/[.[]/).length > LONGEST_PATH)
      this.source.refuse(head, `this path is over ${LONGEST_PATH} deep. Log the value nearer the top.`);
    const value = moduleConstant(path);
    return value === undefined ? { kind: "name", path, isWord: keys.length === 0 } : { kind: "constant", value };
  }

  private key(node: Node): string {
    if (node.name === "PropertyName") return this.source.textOf(node);
    const [index, ...others] = childrenOf(node);
    const key = index!.name === "String" ? this.text(index!) : /^-?\d+$/.exec(this.source.textOf(index!))?.[0];
    if (key && others.length === 0) return key;
    return this.source.refuse(index!, 'an index must be written out, like [0], [-1] or ["name"].');
  }
}
