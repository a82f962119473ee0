import { groupedBy } from "../../rollout/collections.js";
import { valueAt } from "../../rollout/paths.js";
import { compareText, type JsonObject } from "../../rollout/values.js";
import { type Source, skipped } from "../sources/source.js";

interface Heading {
  readonly taskId: string;
  readonly created: number;
  readonly isComplete: boolean;
}

export function headingOf(log: JsonObject | undefined): Heading | undefined {
  const [taskId, created] = [valueAt(log, "eval.task_id"), valueAt(log, "eval.created")];
  if (typeof taskId !== "string" || taskId === "") return undefined;
  return { taskId, created: Date.parse(String(created)), isComplete: log?.status === "success" };
}

const headingIn = (file: Source): Heading | undefined => file.survey?.detail as Heading | undefined;

/**
 * `eval_retry` writes a second log with the same task id, and copies the finished samples into it. A later log that
 * is complete replaces the earlier ones. Otherwise they are one run, in which a sample's copies count once.
 */
export function surveyRetries(logs: readonly Source[]): Source[] {
  const retried = [...groupedBy(logs, (file) => headingIn(file)?.taskId).values()].filter(({ length }) => length > 1);
  const remarks = ["Inspect logs with one task id are one run, and a retry's samples count once"];
  const byAge = (a: Source, b: Source): number =>
    headingIn(a)!.created - headingIn(b)!.created || compareText(a.home, b.home);
  return retried.flatMap((tries) => {
    const last = tries.toSorted(byAge).at(-1)!;
    return tries.map((file) => {
      const joined = { ...file, survey: { run: last.home, remarks } };
      return headingIn(last)!.isComplete && file !== last
        ? skipped(joined, "side file", "a retry replaces it")
        : joined;
    });
  });
}
