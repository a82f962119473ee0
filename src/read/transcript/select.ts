import { type Needs, wants } from "../../rollout/rollout.js";
import { type Fields, fields, type Selection } from "../../rollout/selection.js";

/** Fields of ours that a transcript stands in for. */
const DERIVED_FIELDS = ["tool_calls", "length", "response"];
const TEXT_FIELDS = ["chars", "transcript", "commands", "observations"];

const lenient = (wanted: Fields): Fields => ({ ...wanted, strings: "lenient" });
const measured = (wanted: Fields): Fields => ({ ...wanted, strings: "measured" });

const TEXT = measured(fields({}));
const TEXT_OR_OBJECT = measured(fields({}, true));
const NAME_AND_ARGUMENTS = { name: TEXT, arguments: TEXT_OR_OBJECT };
/** A call that is logged as JSON text holds its id too, so it is decoded. */
const CALL = lenient(
  fields({ ...NAME_AND_ARGUMENTS, function_name: TEXT, function: measured(fields(NAME_AND_ARGUMENTS)) }),
);

const PART_KEYS = {
  ...NAME_AND_ARGUMENTS,
  type: true,
  text: TEXT,
  input: TEXT_OR_OBJECT,
  thinking: TEXT,
  reasoning: TEXT,
  refusal: TEXT,
  is_error: true,
};
/** A tool's result may be an object with any keys. */
const CONTENT = measured(
  fields({ ...PART_KEYS, content: measured(fields({ text: TEXT }, TEXT_OR_OBJECT)) }, TEXT_OR_OBJECT),
);

/** All that turns.ts reads. */
const CHAT = measured({
  ...fields({
    // An item of OpenAI's Responses API stands among the messages, but looks like a part.
    ...PART_KEYS,
    role: true,
    content: CONTENT,
    reasoning_content: TEXT,
    summary: measured(fields({ text: TEXT })),
    tool_calls: CALL,
    function_call: CALL,
    action: TEXT_OR_OBJECT,
    output: CONTENT,
    error: measured(fields({ message: TEXT })),
    status: "scalar",
  }),
  onlyWhere: { key: "role", text: "assistant" },
});

/** Whether the run measures or searches what a rollout generated. */
function wantsText(needs: Needs): boolean {
  return TEXT_FIELDS.some((field) => wants(needs, field));
}

/** As little of a list of chat messages as the run needs. What comes of it is opaque: pass it on. */
export function selectMessages(needs: Needs): Selection {
  if (needs.paths.some((path) => path.startsWith("messages"))) return true;
  if (wantsText(needs)) return CHAT;
  if (!DERIVED_FIELDS.some((field) => wants(needs, field))) return false;
  const countsCalls = wants(needs, "tool_calls");
  const content = (countsCalls || wants(needs, "response")) && fields({ type: true, text: true });
  const calls = countsCalls && fields({});
  return fields({ role: true, type: countsCalls, content, tool_calls: calls, function_call: calls });
}

/** As little of a reply that is logged as plain text as the run needs. What comes of it is opaque: pass it on. */
export function selectReply(needs: Needs): Selection {
  return wants(needs, "response") || (wantsText(needs) && CHAT);
}

/** For the content of a tool's result that is logged apart from the messages. */
export function selectResult(needs: Needs): Selection {
  return needs.paths.some((path) => path.startsWith("messages")) || (wantsText(needs) && CONTENT);
}

/** A log's own `transcript` and `commands`, for `turnsOf`. */
export function selectOwnTexts(needs: Needs): Record<string, Selection> {
  return wantsText(needs) ? { transcript: CHAT, commands: needs.everything || TEXT } : {};
}
