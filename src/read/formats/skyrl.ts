import { dirname } from "node:path";
import { sumOf } from "../../rollout/collections.js";
import { firstAt, selectPaths } from "../../rollout/paths.js";
import { fields } from "../../rollout/selection.js";
import { type JsonObject, numberIn } from "../../rollout/values.js";
import { innerName } from "../sources/source.js";
import { asMessages } from "../transcript.js";
import { isLimit, sumOver } from "./endings.js";
import { hasKeys, NO_OUTCOME, wantsAnswer } from "./entries.js";
import type { Format } from "./format.js";
import { type JoinedRow, joinedTurns, TURNS, type TurnPlace } from "./turn-rows.js";

const IN_PLACE = /^(.*)[\\/]global_step_(\d+)_evals[\\/][^\\/]+$/;
const ANSWERS = ["reward_spec.ground_truth", "reward_model.ground_truth"];

/** A chat template drops earlier reasoning, and the tag that opened it, so only the end of a reply is looked for. */
function continues(row: JsonObject, previous: JsonObject): boolean {
  const prompt = String(row.input_prompt);
  if (prompt.length <= String(previous.input_prompt).length) return false;
  const start = String(previous.input_prompt).replace(/<think>\s*(<\/think>\s*)?$/, "");
  const reply = String(previous.output_response).split("</think>").at(-1)!.trim();
  return prompt.startsWith(start) && prompt.includes(reply.slice(-32), start.length);
}

/** In step-wise mode each turn is a row, whose prompt holds the row before it. */
function placer(): (row: JsonObject) => TurnPlace {
  let previous: JsonObject | undefined;
  let place = { rollout: 0, turn: 0 };
  return (row) => {
    const isLaterTurn = previous !== undefined && continues(row, previous);
    place = isLaterTurn ? { ...place, turn: place.turn + 1 } : { rollout: place.rollout + 1, turn: 0 };
    previous = row;
    return place;
  };
}

export const skyRl: Format = {
  name: "skyrl",
  title: "SkyRL",
  takes: { success: NO_OUTCOME, group: "input_prompt", reward: "Σ score" },
  withheld: ["input_prompt", "output_response", "env_extras"],
  recognises: (record) => hasKeys(record, "input_prompt", "output_response", "score"),
  isSideFile: (record, file) =>
    innerName(file) === "aggregated_results.jsonl" && Object.keys(record).some((key) => key.startsWith("eval/")),
  select: ({ needs }) =>
    fields({
      input_prompt: true,
      output_response: { ...fields({}), strings: "lenient" },
      score: true,
      stop_reason: true,
      data_source: true,
      env_extras: wantsAnswer(needs) && selectPaths(ANSWERS),
    }),
  sequence: () => joinedTurns("input_prompt", placer),
  mapper(file) {
    const [, run = dirname(file.home), step] = IN_PLACE.exec(file.home) ?? [];
    return (row: JoinedRow) => {
      const { input_prompt, output_response, score, stop_reason, data_source, env_extras } = row;
      return {
        prompt: input_prompt,
        family: data_source,
        run,
        step,
        // A list has a score for each token.
        reward: Array.isArray(score) ? sumOf(score, (part) => numberIn(part, "score") ?? 0) : score,
        tokens: sumOver(row[TURNS] ?? [row], (turn) => (Array.isArray(turn.score) ? turn.score.length : undefined)),
        truncated: isLimit(stop_reason),
        error: stop_reason === "error" ? "error" : undefined,
        answer: firstAt(env_extras, ANSWERS),
        response: output_response,
        messages: asMessages(row[TURNS]?.map((turn) => turn.output_response ?? "")),
      };
    };
  },
};
