import { commonestFirst } from "../../rollout/collections.js";
import { counted, integer, listed, percent } from "../../rollout/wording.js";
import { quarterLost } from "./each-run.js";
import { type FindingKind, searchAll } from "./evidence.js";
import { measured } from "./needs.js";
import { IS_WIDESPREAD, severityOfCases } from "./widespread.js";

export const truncationRate: FindingKind = {
  topic: "grading",
  brief: (m) => `${percent(m.truncation_rate!)} truncated`,
  needs: [measured("truncation_rate", "finish reasons")],
  find(evidence) {
    const rate = evidence.figures.metrics.truncation_rate ?? 0;
    if (!IS_WIDESPREAD.truncation_rate(evidence.figures.metrics)) return undefined;
    const { count, pay, examples } = searchAll(
      evidence,
      (row) => evidence.run.columns.truncated.at(row) === true,
      () => "truncated",
    );
    return {
      severity: severityOfCases(count),
      title: `${counted(count, "rollout")} (${percent(rate)}) hit a token, turn or time limit; ${pay}.`,
      advice:
        "The limit is then part of the reward: it punishes long work, or pays for unfinished work. Raise it, or leave these rollouts out of the loss.",
      examples,
    };
  },
};

export const errorRate: FindingKind = {
  topic: "grading",
  brief: (m) => `${percent(m.error_rate!)} errored`,
  needs: [measured("error_rate", "logged errors")],
  gate: { from: "error", verdict: "fail" },
  find(evidence) {
    const rate = evidence.figures.metrics.error_rate ?? 0;
    const { hasError, error } = evidence.run.columns;
    const isLost = (row: number): boolean => hasError.at(row) === true;
    const lost = rate > 0 ? quarterLost(evidence.run, isLost) : undefined;
    if (lost === undefined && !IS_WIDESPREAD.error_rate(evidence.figures.metrics)) return undefined;
    const { count, rows, pay, examples } = searchAll(evidence, isLost, (row) => error.at(row));
    const commonest = commonestFirst(rows.map((row) => error.at(row))).map(([name, own]) => `${name} ×${integer(own)}`);
    return {
      severity: lost === undefined ? severityOfCases(count) : "error",
      title: `${counted(count, "rollout")} (${percent(rate)}${lost ?? ""}) ended in an error (${listed(commonest, 2)}); ${pay}.`,
      advice:
        "A crash that is scored like a wrong answer teaches the policy to avoid whatever came before it. Read the commonest error: if the policy did not cause it, repair it, and retry or drop those rollouts.",
      examples,
    };
  },
};
