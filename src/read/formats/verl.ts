import { dirname } from "node:path";
import { wants } from "../../rollout/rollout.js";
import { fields } from "../../rollout/selection.js";
import { asNumber, type JsonObject, numberIn } from "../../rollout/values.js";
import { innerName, type Source } from "../sources/source.js";
import { hasKeys, numericColumns, outcomeFrom } from "./entries.js";
import type { Format } from "./format.js";

const NOT_METRICS = new Set(["input", "output", "gts", "score", "reward", "step", "uid"]);
const UID = /^(.+)_(\d+)_\d+$/;

/** The reward function chooses the other columns, and may call one `task` or `success`. */
function isDump(record: JsonObject, file: Source): boolean {
  return innerName(file) === `${asNumber(record.step)}.jsonl`;
}

export const verl: Format = {
  name: "verl",
  title: "verl",
  takes: { success: "acc > 0", group: "uid, else input", reward: "score" },
  withheld: ["input", "output"],
  recognises: (record, file) =>
    hasKeys(record, "input", "output", "score") &&
    (isDump(record, file) || (!hasKeys(record, "task") && (hasKeys(record, "step") || hasKeys(record, "gts")))),
  isUnmistakable: isDump,
  select: ({ needs }) =>
    fields(
      {
        input: true,
        score: true,
        step: true,
        uid: true,
        acc: true,
        output: wants(needs, "response"),
        gts: wants(needs, "answer"),
      },
      wants(needs, "metrics") && "scalar",
    ),
  mapper(file, { needs }) {
    const run = dirname(file.home);
    const readsMetrics = wants(needs, "metrics");
    return (row) => {
      const [, prompt, rollout] = (typeof row.uid === "string" && UID.exec(row.uid)) || [];
      return {
        id: prompt === undefined ? undefined : `${prompt}_${rollout}`,
        task: row.input,
        group: prompt,
        run,
        step: row.step,
        reward: row.score,
        response: row.output,
        answer: row.gts,
        metrics: readsMetrics ? numericColumns(row, (key) => NOT_METRICS.has(key)) : undefined,
        ...outcomeFrom(numberIn(row.acc, "acc"), (accuracy) => accuracy > 0),
      };
    };
  },
};
