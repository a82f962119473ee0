import { groupedBy } from "../../rollout/collections.js";
import { compareText } from "../../rollout/values.js";
import { textAt, unlessFaulty } from "../sources/content.js";
import { type Source, skipped } from "../sources/source.js";

/** The start of a log says all of this. */
interface Heading {
  readonly file: Source;
  readonly taskId: string;
  readonly created: number;
  readonly isComplete: boolean;
}

const HEAD_BYTES = 4096;

async function headOf(file: Source): Promise<string> {
  if (!file.name.endsWith(".eval")) return textAt(file, HEAD_BYTES);
  const zip = await (await import("../containers/zip.js")).Zip.open(file.path);
  const entry = ["header.json", "_journal/start.json"].find((known) => zip.names.includes(known));
  return String(await (entry ? zip.read(entry) : Promise.resolve("")).finally(() => zip.close()));
}

async function headingOf(file: Source): Promise<Heading[]> {
  const head = (await unlessFaulty(headOf(file), file)) ?? "";
  const textOf = (key: string): string | undefined => new RegExp(`"${key}":\\s*"([^"]+)"`).exec(head)?.[1];
  const taskId = /"eval":\s*\{/.test(head) ? textOf("task_id") : undefined;
  if (taskId === undefined) return [];
  return [{ file, taskId, created: Date.parse(textOf("created") ?? ""), isComplete: textOf("status") === "success" }];
}

/**
 * `eval_retry` writes a second log with the same task id, and copies the finished samples into it. A later log that
 * is complete replaces the earlier ones. Otherwise they are one run, in which a sample's copies count once.
 */
export async function surveyInspect(logs: readonly Source[]): Promise<Source[]> {
  const headings: Heading[] = [];
  if (logs.length > 1) for (const file of logs) headings.push(...(await headingOf(file)));
  const retried = [...groupedBy(headings, ({ taskId }) => taskId).values()].filter(({ length }) => length > 1);
  return retried.flatMap((tries) => {
    const last = tries.toSorted((a, b) => a.created - b.created || compareText(a.file.home, b.file.home)).at(-1)!;
    const remarks = ["Inspect logs with one task id are one run, and a retry's samples count once"];
    return tries.map(({ file }) => {
      const joined = { ...file, survey: { run: last.file.home, remarks } };
      return last.isComplete && file !== last.file ? skipped(joined, "side file", "a retry replaces it") : joined;
    });
  });
}
