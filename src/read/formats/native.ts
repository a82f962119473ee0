import { selectChecks } from "../../rollout/checks.js";
import { wants, wantsEachCheck } from "../../rollout/rollout.js";
import { fields } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import { DEFERRED, selectMessages, selectOwnTexts, selectReply, TRANSCRIPT_KEYS } from "../transcript.js";
import { hasKeys, wantsAnswer } from "./entries.js";
import type { Format } from "./format.js";

const OWN_FIELDS = ["success", "submitted", "ctrf", "checks", "turns", "rewards", "family", "run"];

/** Our records keep any other key, other tools' too. Read as that tool's, they would lose their groups and outcomes. */
export function areOurs(sample: readonly JsonObject[]): boolean {
  const isLabel = (value: unknown): boolean => typeof value === "string" || typeof value === "number";
  return sample.some(
    (record) => isLabel(record.group) || (isLabel(record.task) && OWN_FIELDS.some((field) => hasKeys(record, field))),
  );
}

export const native: Format = {
  name: "native",
  title: "rollout records",
  takes: { success: "success", group: "task", reward: "reward" },
  withheld: TRANSCRIPT_KEYS,
  // Any record can be ours, so this only claims converted logs, which keep other tools' fields.
  recognises: (record) => hasKeys(record, "_audit"),
  // Reading our own --out rows or reports back from a folder would count its rollouts twice.
  isSideFile: (record, file) =>
    file.isFound &&
    (hasKeys(record, "reward", "advantage", "components", "file", "line") || hasKeys(record, "schema_version", "spec")),
  select({ needs, reportSelection }) {
    const countsTurns = wants(needs, "tool_calls") || wants(needs, "length");
    return fields({
      id: true,
      task: true,
      group: true,
      family: true,
      run: true,
      step: true,
      success: true,
      submitted: true,
      reward: true,
      _audit: true,
      tokens: "scalar",
      truncated: true,
      error: true,
      advantage: true,
      prompt: DEFERRED,
      response: selectReply(needs),
      ...selectOwnTexts(needs),
      answer: wantsAnswer(needs),
      ctrf: reportSelection,
      checks: selectChecks(wantsEachCheck(needs)),
      messages: selectMessages(needs),
      turns: countsTurns && !needs.everything ? fields({ tool_calls: fields({}) }) : needs.everything,
    });
  },
  mapper: () => (record) => record,
};
