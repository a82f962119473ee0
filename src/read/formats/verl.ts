import { dirname } from "node:path";
import { KeyFilter } from "../../rollout/key-filter.js";
import { wants } from "../../rollout/rollout.js";
import { fields } from "../../rollout/selection.js";
import { asNumber, type JsonObject, numberIn } from "../../rollout/values.js";
import { innerName, type Source } from "../sources/source.js";
import { asMessages, selectReply } from "../transcript.js";
import { hasKeys, numericColumns, outcomeFrom, wantsAnswer } from "./entries.js";
import type { Format, FormatContext } from "./format.js";
import { type JoinedRow, joinedTurns, TURNS, type TurnPlace } from "./turn-rows.js";

const NOT_METRICS = new Set(["input", "output", "gts", "score", "reward", "step", "uid", "request_id"]);
const METRICS = new KeyFilter((key) => !NOT_METRICS.has(key));
/** Of the V1 trainer: the prompt, the rollout and the turn. */
const UID = /^(.+)_(\d+)_(\d+)$/;
const PADDING_UID = /^pad[0-9a-f]{32}(_|$)/;

/** The reward function chooses the other columns, and may call one `task` or `success`. */
function isDump(record: JsonObject, file: Source): boolean {
  return innerName(file) === `${asNumber(record.step)}.jsonl`;
}

/**
 * A reward function that returns a dict overwrites `score` with its own, which lacks the overlong penalty.
 * One that returns a bare number leaves `score` as the total, and has its number logged as `acc`.
 */
function scoreHasPenalty({ score, acc, overlong_reward }: JsonObject): boolean {
  return typeof acc === "number" && Math.abs(acc + (asNumber(overlong_reward) ?? 0) - Number(score)) < 1e-6;
}

function remarkOnGaps({ first, remark }: FormatContext): void {
  if (!hasKeys(first, "acc")) remark("verl logged no acc here; the dumps of trainer.validation_data_dir may have it");
  const hasExtras = Object.keys(first).some((key) => !NOT_METRICS.has(key));
  if (hasExtras && !hasKeys(first, "reward") && !hasKeys(first, "overlong_reward"))
    remark("verl's score may lack a length penalty that was paid; overlong_buffer.log=True would log it");
}

const partsOf = ({ uid }: JsonObject): RegExpExecArray | null => (typeof uid === "string" ? UID.exec(uid) : null);

function placeOf(row: JsonObject): TurnPlace {
  const [, prompt, rollout, turn] = partsOf(row) ?? [];
  return { rollout: prompt === undefined ? row : `${row.step}/${prompt}_${rollout}`, turn: Number(turn ?? 0) };
}

export const verl: Format = {
  name: "verl",
  title: "verl",
  takes: { success: "acc ≥ 1", group: "uid, else input", reward: "reward, else score + overlong_reward" },
  withheld: ["input", "output"],
  recognises: (record, file) =>
    hasKeys(record, "input", "output", "score") &&
    (isDump(record, file) || (!hasKeys(record, "task") && (hasKeys(record, "step") || hasKeys(record, "gts")))),
  isUnmistakable: (record, file) => hasKeys(record, "input", "output", "score") && isDump(record, file),
  hasPlainNames: (record) => !hasKeys(record, "gts"),
  select: ({ needs }) =>
    fields(
      {
        input: true,
        score: true,
        reward: true,
        overlong_reward: true,
        overlong: true,
        step: true,
        uid: true,
        acc: true,
        output: selectReply(needs),
        gts: wantsAnswer(needs),
      },
      wants(needs, "metrics") && "scalar",
    ),
  // The V1 trainer fills a batch with rows that are no rollouts.
  nesting: {
    entries: (row) => (typeof row.uid === "string" && PADDING_UID.test(row.uid) ? [] : [row]),
  },
  sequence: (_file, sample) => (sample.some(partsOf) ? joinedTurns("input", () => placeOf) : undefined),
  mapper(file, context) {
    const run = dirname(file.home);
    const readsMetrics = wants(context.needs, "metrics");
    // One row can fit by chance: a score of -1, an acc of 0 and a penalty of -1.
    const mayBeTotal = context.sample.every(scoreHasPenalty);
    remarkOnGaps(context);
    const totalOf = (row: JsonObject): number | undefined => {
      const score = numberIn(row.score, "score");
      const penalty = mayBeTotal && scoreHasPenalty(row) ? undefined : numberIn(row.overlong_reward, "overlong_reward");
      return score === undefined || penalty === undefined ? score : score + penalty;
    };
    return (row: JoinedRow) => {
      const parts = partsOf(row);
      const { success, _audit } = outcomeFrom(numberIn(row.acc, "acc"));
      return {
        id: parts ? `${parts[1]}_${parts[2]}` : undefined,
        prompt: row.input,
        group: parts?.[1],
        run,
        step: row.step,
        reward: row.reward ?? totalOf(row),
        truncated: row.overlong,
        response: row.output,
        messages: asMessages(row[TURNS]?.map(({ output }) => output ?? "")),
        answer: row.gts,
        metrics: readsMetrics ? numericColumns(row, METRICS) : undefined,
        success,
        _audit,
      };
    };
  },
};
