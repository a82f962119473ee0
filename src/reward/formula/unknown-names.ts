import { didYouMean, quoted } from "../../rollout/wording.js";
import { type Inputs, KNOWN_WORDS, type Meaning, meaningOf } from "./names.js";
import type { Name } from "./tree.js";

const seenName = ({ path, isWord }: Name): string => `formula ${isWord ? "word" : "path"} ${path}`;

/** Notes which of the names of some formulas some record has, whether or not their branch is taken. */
export class NameWatcher {
  private readonly unseen: Map<string, Meaning>;
  private readonly seen: Set<string>;

  constructor(names: readonly Name[], seen: Set<string>) {
    this.unseen = new Map(names.map((name) => [seenName(name), meaningOf(name)]));
    this.seen = seen;
  }

  note(record: Inputs["record"], checks: Inputs["checks"]): void {
    if (this.unseen.size === 0) return;
    for (const [key, { find }] of this.unseen) {
      if (find({ record, checks, divisor: 1 }) === undefined) continue;
      this.seen.add(key);
      this.unseen.delete(key);
    }
  }
}

/** The complaint about the first name that no record has, if there is one. `found` are the paths that they do have. */
export function unknownNameProblem(
  names: readonly Name[],
  seen: ReadonlySet<string>,
  found: Iterable<string>,
  reader = "the formula",
): string | undefined {
  const name = names.find((own) => !seen.has(seenName(own)));
  if (!name) return undefined;
  const { path } = name;
  const paths = [...found];
  const problem = `no record has ${quoted(path)}, which ${reader} reads.`;
  if (meaningOf(name).uses === "checks") {
    const field = paths.includes(path) ? ` For the field of that name, write record.${path}.` : "";
    return `${problem} It counts checks, so it needs a valid ctrf or checks.${field}`;
  }
  if (/^(true|false)$/.test(path)) return `${problem} Write True or False.`;
  if (/^(commands|observations)$/.test(path))
    return `${problem} Where a log has tool calls only inside its replies, search transcript.`;
  const nested = paths.find((other) => other.endsWith(`.${path}`));
  const words = paths.map((other) => other.replace(/^(rewards|metrics)\./, ""));
  const candidates = [...words, ...paths, ...KNOWN_WORDS].filter((other) => other !== path);
  const guess = nested ? `Did you mean ${quoted(nested)}? ` : didYouMean(path, candidates);
  return `${problem} ${guess}Correct it, or map it with --field ${path}=PATH.`;
}
