import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod/mini";
import { AuditError, messageOf, type Place } from "../../rollout/errors.js";
import { isObject } from "../../rollout/values.js";
import { nearest, quoted } from "../../rollout/wording.js";
import { readText } from "../files.js";

export type KeyPath = readonly PropertyKey[];

const MOST_ALIASES = 100;
const LONGEST_DOCUMENT = 16 * 2 ** 20;

/** A spec, contract, lookup or config, in YAML or JSON, that can say on which line a key stands. */
export class SourceDocument {
  readonly file: string;
  readonly value: unknown;
  private readonly lineOf: (path: KeyPath) => number | undefined;

  constructor(file: string, value: unknown, lineOf: (path: KeyPath) => number | undefined = () => undefined) {
    this.file = file;
    this.value = value;
    this.lineOf = lineOf;
  }

  static read(file: string): SourceDocument {
    return SourceDocument.parse(readText(file), file);
  }

  static parse(text: string, file: string): SourceDocument {
    if (text.length > LONGEST_DOCUMENT) throw new AuditError("this is over 16 MiB. Is it the right file?", { file });
    const lineCounter = new LineCounter();
    // The library's own check for repeated keys is quadratic, and a families map can be long.
    const document = parseDocument(text.replace(/\r\n?/g, "\n"), {
      lineCounter,
      prettyErrors: false,
      stringKeys: true,
      uniqueKeys: false,
    });
    const lineAt = (offset: number | undefined): number => lineCounter.linePos(offset ?? 0).line;
    const refuse = (cause: string, offset?: number): never => {
      throw new AuditError(`not valid YAML or JSON: ${cause}. Correct it.`, { file, line: lineAt(offset) });
    };
    const [problem] = document.errors;
    if (problem) refuse(problem.message, problem.pos[0]);
    refuseRepeatsAndLoops(document, refuse);
    try {
      return new SourceDocument(file, document.toJS({ maxAliasCount: MOST_ALIASES }), (path) =>
        lineAt(offsetOf(document, path)),
      );
    } catch (error) {
      return refuse(messageOf(error));
    }
  }

  /** The part under some keys, still able to name its lines. */
  below(path: KeyPath): SourceDocument {
    const value = path.reduce<unknown>((holder, key) => (holder as Record<PropertyKey, unknown>)?.[key], this.value);
    return new SourceDocument(this.file, value, (rest) => this.lineOf([...path, ...rest]));
  }

  place(path: KeyPath = []): Place {
    return { file: this.file, line: this.lineOf(path) };
  }

  refuse(path: KeyPath, problem: string): never {
    throw new AuditError(problem, this.place(path));
  }

  /** Checks the value against a schema. Unknown keys come first: a typo also makes a key seem absent. */
  validated<Schema extends z.ZodMiniType>(schema: Schema): z.input<Schema> {
    const result = schema.safeParse(this.value, { error: describeIssue, reportInput: true });
    // The input, not zod's copy, which drops a key named __proto__.
    if (result.success) return this.value as z.input<Schema>;
    const issues = result.error.issues.flatMap(closestBranch);
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
    if (issue.code === "unrecognized_keys") this.refuse([...issue.path, issue.keys[0]!], issue.message);
    const name =
      issue.path
        .filter((key) => typeof key === "string")
        .slice(-2)
        .join(".") || "the document";
    const found = issue.input === undefined ? "is missing" : `is ${quoted(issue.input)}`;
    this.refuse(issue.path, `${name} ${found}: it must be ${issue.message}.`);
  }
}

/** Of a union's branches, the one that the value is shaped like says most. */
function closestBranch(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const branch = issue.errors.find((errors) =>
    errors.some(({ path, code }) => path.length > 0 || code !== "invalid_type"),
  );
  return branch?.flatMap((inner) => closestBranch({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

const TYPE_NAMES: Record<string, string> = {
  number: "a finite number, like 0.25",
  int: "a whole number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a map of keys to values",
  record: "a map of names to values",
};

function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.code === "unrecognized_keys") {
    const schema = issue.inst as z.ZodMiniObject | undefined;
    return `unknown key "${issue.keys[0]}". ${nearest(issue.keys[0]!, Object.keys(schema?.shape ?? {})) || "Remove it."}`;
  }
  if (issue.code === "invalid_type") return TYPE_NAMES[issue.expected] ?? issue.expected;
  if (issue.code === "invalid_value") return issue.values.join(" or ");
  const unit = "origin" in issue && issue.origin !== "number" ? " long" : "";
  if (issue.code === "too_small") return `${issue.inclusive === false ? "above" : "at least"} ${issue.minimum}${unit}`;
  if (issue.code === "too_big") return `${issue.inclusive === false ? "below" : "at most"} ${issue.maximum}${unit}`;
  return "of another kind";
}

function refuseRepeatsAndLoops(document: Document, refuse: (cause: string, offset?: number) => never): void {
  visit(document, {
    Alias(_key, { source, range }, above) {
      if (above.some((node) => (isMap(node) || isSeq(node)) && node.anchor === source))
        refuse(`the alias *${source} stands inside what it names`, range?.[0]);
    },
    Map(_key, map) {
      const seen = new Set<unknown>();
      for (const { key } of map.items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) refuse(`the key ${quoted(key.value)} is repeated`, key.range?.[0]);
        seen.add(key.value);
      }
    },
  });
}

/** Where the key stands, or the nearest thing above it that exists. */
function offsetOf(document: Document, path: KeyPath): number | undefined {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0];
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

/** A document given as a file name or as the value itself. */
export function documentFrom(given: unknown, label: string): SourceDocument {
  return isObject(given) ? new SourceDocument(label, given) : SourceDocument.read(String(given));
}
