import { type CheckCounts, type CheckReport, checkName, statusOf } from "./checks.js";
import type { JsonObject } from "./values.js";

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

export class HygieneFilter {
  private readonly tags: Set<unknown>;
  private readonly everywhere: CheckMatcher[] = [];
  private readonly byTask = new Map<string, CheckMatcher[]>();

  constructor({ tags, names }: Hygiene) {
    this.tags = new Set(["hygiene", ...tags]);
    for (const { name, task } of names) {
      if (task === undefined) this.everywhere.push(checkMatcher(name));
      else this.byTask.set(task, [...(this.byTask.get(task) ?? []), checkMatcher(name)]);
    }
  }

  covers(test: JsonObject, task: string): boolean {
    const { tags } = test;
    if (test.hygiene === true) return true;
    if (tags !== undefined && (Array.isArray(tags) ? tags : [tags]).some((tag) => this.tags.has(tag))) return true;
    for (const matches of this.everywhere) if (matches(test)) return true;
    return this.byTask.size > 0 && (this.byTask.get(task)?.some((matches) => matches(test)) ?? false);
  }

  scenarioCounts(report: CheckReport, task: string): CheckCounts {
    let { passed, ran, listed } = report;
    if (report.hasTags || this.everywhere.length > 0 || this.byTask.size > 0) {
      for (const test of report.tests) {
        if (!this.covers(test, task)) continue;
        const status = statusOf(test);
        listed--;
        if (status !== "skipped") ran--;
        if (status === "passed") passed--;
      }
    }
    return { passed, ran, listed };
  }
}
