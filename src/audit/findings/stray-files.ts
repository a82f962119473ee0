import { listed } from "../../rollout/wording.js";
import { oncePerRun, type Run } from "../../run/run.js";
import type { FindingKind } from "./evidence.js";

/** What some record of a file has. */
interface FileTraits {
  readonly name: string;
  readonly hasTask: boolean;
  readonly hasResult: boolean;
}

/** With its reason, a name then fits in a list unclipped. */
const LONGEST_NAME = 56;

export const NAME_ONLY_LOGS =
  "Leave out files that are not logs: a pattern like run/* also matches configs and summaries.";

/** A config or a summary can be read as rollouts, and gives itself away by lacking what the other files have. */
export function describeStrays(files: readonly FileTraits[]): string | undefined {
  const logsHaveTasks = files.some(({ hasTask }) => hasTask);
  const logsHaveResults = files.some(({ hasResult }) => hasResult);
  const strays = files.flatMap(({ name: path, hasTask, hasResult }) => {
    const name = path.length > LONGEST_NAME ? `…${path.slice(1 - LONGEST_NAME)}` : path;
    if (logsHaveResults && !hasResult) return `${name} (no outcome or reward)`;
    return logsHaveTasks && !hasTask ? `${name} (no task)` : [];
  });
  return strays.length > 0 ? `Read as rollouts, but unlike the other files: ${listed(strays, 3)}.` : undefined;
}

export const straysAmong: (run: Run) => string | undefined = oncePerRun(({ records, columns }) => {
  const { file, task, group, isNamed, success, loggedReward, hasLoggedTerms, report } = columns;
  if (file.texts.count <= 2) return undefined;
  const [hasTask, hasResult] = [new Uint8Array(file.texts.count), new Uint8Array(file.texts.count)];
  for (let row = 0; row < records; row++) {
    const number = file.numberAt(row);
    hasTask[number] ||= Number(task.numberAt(row) !== 0 || group.numberAt(row) !== 0);
    hasResult[number] ||= Number(
      isNamed.at(row) ||
        Boolean(columns.error.at(row)) ||
        success.at(row) !== null ||
        loggedReward.has(row) ||
        hasLoggedTerms.at(row) ||
        report.at(row) !== "missing",
    );
  }
  // Number 0 is no file.
  if (!hasTask.includes(0, 1) && !hasResult.includes(0, 1)) return undefined;
  return describeStrays(
    Array.from(new Set(file.values), (number) => ({
      name: file.texts.at(number),
      hasTask: hasTask[number] === 1,
      hasResult: hasResult[number] === 1,
    })),
  );
});

export const strayFiles: FindingKind = {
  needs: [],
  doubt: "The audit is in doubt: some files may not be logs.",
  find({ run }) {
    const title = straysAmong(run);
    if (title === undefined) return undefined;
    return {
      severity: "warning",
      title,
      advice: `Their records count in this report. ${NAME_ONLY_LOGS} If it is a log, map its fields with --field.`,
    };
  },
};
