import { type CheckCounts, type CheckReport, checkName, statusOf } from "./checks.js";
import { ensured } from "./collections.js";
import { type JsonObject, namesOfTask } from "./values.js";

/** Which checks earn nothing. A name without a task holds for every task. */
export interface Hygiene {
  readonly tags: readonly string[];
  readonly names: readonly { readonly name: string; readonly task?: string | undefined }[];
}

export type CheckMatcher = (test: JsonObject) => boolean;

/** Only `*` is special, and it matches `/` and `::` too. A check matches by its name with or without the folder. */
export function checkMatcher(glob: string): CheckMatcher {
  const [first = "", ...middle] = glob.split("*");
  const last = middle.pop();
  const matches = (name: string): boolean => {
    if (last === undefined) return name === first;
    if (!name.startsWith(first) || !name.endsWith(last)) return false;
    let position = first.length;
    for (const piece of middle) {
      const found = name.indexOf(piece, position);
      if (found < 0) return false;
      position = found + piece.length;
    }
    return position <= name.length - last.length;
  };
  return (test) => matches(String(test.name ?? "")) || (first !== "" && matches(checkName(test)));
}

/** Names without a `*` are looked up: `checks` can list thousands of them. */
class NameList {
  private readonly exact = new Set<unknown>();
  private readonly globs: CheckMatcher[] = [];

  add(name: string): void {
    if (name.includes("*")) this.globs.push(checkMatcher(name));
    else this.exact.add(name);
  }

  has(test: JsonObject): boolean {
    if (this.exact.size > 0 && (this.exact.has(test.name) || this.exact.has(checkName(test)))) return true;
    for (const matches of this.globs) if (matches(test)) return true;
    return false;
  }
}

export class HygieneFilter {
  private readonly tags: Set<unknown>;
  /** The names that hold for every task are under undefined. */
  private readonly byTask = new Map<string | undefined, NameList>();

  constructor({ tags, names }: Hygiene) {
    this.tags = new Set(["hygiene", ...tags]);
    for (const { name, task } of names) {
      for (const key of task === undefined ? [undefined] : namesOfTask(task))
        ensured(this.byTask, key, () => new NameList()).add(name);
    }
  }

  covers(test: JsonObject, task: string): boolean {
    const { tags } = test;
    if (test.hygiene === true) return true;
    if (tags !== undefined && (Array.isArray(tags) ? tags : [tags]).some((tag) => this.tags.has(tag))) return true;
    return this.byTask.size > 0 && Boolean(this.byTask.get(undefined)?.has(test) || this.byTask.get(task)?.has(test));
  }

  scenarioCounts(report: CheckReport, task: string): CheckCounts {
    let { passed, ran, listed } = report;
    if (!report.hasTags && this.byTask.size === 0) return { passed, ran, listed };
    for (const test of report.tests) {
      if (!this.covers(test, task)) continue;
      const status = statusOf(test);
      listed--;
      if (status !== "skipped") ran--;
      if (status === "passed") passed--;
    }
    return { passed, ran, listed };
  }
}
