import { dirname } from "node:path";
import { fields } from "../../rollout/selection.js";
import { isObject, type JsonObject, objectsIn, promptName } from "../../rollout/values.js";
import { innerName } from "../sources/source.js";
import { asMessages } from "../transcript.js";
import { hasKeys, NO_OUTCOME } from "./entries.js";
import type { Format } from "./format.js";

const NAME = /(train|val)_data_step_?(\d+)/;

/** Each line is a batch of one. */
const only = (value: unknown): unknown => (Array.isArray(value) ? value[0] : value);

function listIn(value: unknown): unknown[] {
  const list = only(value);
  return Array.isArray(list) ? list : [];
}

/** Runs that keep their transcripts in NeMo Gym log no turns, or empty ones. */
const hasText = (row: JsonObject): boolean => listIn(row.content).some(Boolean);

/**
 * Training dumps give the turns without roles. After the prompt they come in pairs, a reply and then the environment's
 * answer, and each stretch of trained tokens is one reply. Without a mask, the prompt is one turn or two.
 */
function chatOf(turns: unknown[], mask: unknown[]): JsonObject[] {
  if (turns.some(isObject)) return objectsIn(turns);
  let replies = 0;
  for (let at = 0; at < mask.length; at++) if (mask[at] && !mask[at - 1]) replies++;
  const inPrompt = Math.max(
    1,
    replies > 0 ? turns.length - 2 * replies : Math.min(turns.length - 2, 2 - (turns.length % 2)),
  );
  // A reply is decoded text, in which a tool call cannot be told from the rest.
  return turns.flatMap((content, at) =>
    at >= inPrompt && (at - inPrompt) % 2 === 0 ? objectsIn(asMessages(content ?? "")) : { role: "user", content },
  );
}

export const nemoRl: Format = {
  name: "nemo-rl",
  title: "NeMo-RL",
  takes: { success: NO_OUTCOME, group: "the prompt", reward: "rewards" },
  withheld: ["content", "token_ids", "token_loss_mask", "advantages", "generation_logprobs", "prev_logprobs"],
  recognises: (record, file) =>
    Array.isArray(record.rewards) &&
    record.rewards.length === 1 &&
    (hasKeys(record, "token_loss_mask") ||
      (Array.isArray(only(record.content)) && (hasKeys(record, "idx") || NAME.test(innerName(file))))),
  select: ({ first }) =>
    fields({
      content: true,
      rewards: true,
      filtered_rewards: true,
      advantages: true,
      token_loss_mask: true,
      token_ids: !hasText(first),
    }),
  mapper(file, { first }) {
    const [, split, step] = NAME.exec(innerName(file)) ?? [];
    const run = dirname(file.home) + (split === "val" ? " (validation)" : "");
    const readsText = hasText(first);
    return (row) => {
      const mask = listIn(row.token_loss_mask);
      const firstTrained = mask.findIndex(Boolean);
      const messages = readsText ? chatOf(listIn(row.content), mask) : undefined;
      const firstReply = messages?.findIndex(({ role }) => role === "assistant") ?? -1;
      const prompt = firstReply < 0 ? messages : messages?.slice(0, firstReply);
      const advantages = only(row.advantages);
      return {
        task: prompt || firstTrained < 0 ? undefined : promptName(listIn(row.token_ids).slice(0, firstTrained)),
        prompt,
        run,
        step,
        // Under dynamic sampling `rewards` is of the batch before filtering, and fits other rows.
        reward: only(row.filtered_rewards ?? row.rewards),
        rewards: null,
        advantage: Array.isArray(advantages) ? advantages[Math.max(0, firstTrained)] : advantages,
        tokens: mask.length > 0 ? mask.reduce((count: number, isOn) => count + (isOn ? 1 : 0), 0) : undefined,
        messages,
      };
    };
  },
};
