import { asLabel, isObject, isPromptName, type JsonObject, promptName, taskName } from "../../rollout/values.js";
import { clipped } from "../../rollout/wording.js";
import type { ReadSettings } from "../settings.js";
import { decoded } from "../transcript.js";

const PROMPT_PATH = /(^|[._])(prompt|question|query|instruction|input|messages|content|text)s?(\W\d+\]?)?$/i;
const EXCERPT_LENGTH = 120;

/** Neighbouring records mostly share a label, and it may be a whole prompt to hash. */
export class LastLabel {
  private written = "";
  private label = "";
  private readonly name: (value: unknown) => string;

  constructor(name: (value: unknown) => string = asLabel) {
    this.name = name;
  }

  of(value: unknown): string {
    if (typeof value !== "string") return value === undefined ? "" : this.name(value);
    if (value !== this.written) {
      this.written = value;
      this.label = this.name(value);
    }
    return this.label;
  }
}

/** Of a chat, the last message that the user wrote. */
function textIn(prompt: unknown): string {
  if (typeof prompt === "string") return prompt;
  if (isObject(prompt)) return textIn(prompt.content ?? prompt.text);
  if (!Array.isArray(prompt)) return "";
  const asked = prompt.findLast((item) => isObject(item) && item.role === "user");
  return asked ? textIn(asked) : prompt.map(textIn).join(" ");
}

function startOf(prompt: unknown): string {
  const start = textIn(prompt).slice(0, 8 * EXCERPT_LENGTH);
  return clipped(start.replace(/\s+/g, " ").trim(), EXCERPT_LENGTH);
}

function namerOf(field: string, { fields }: ReadSettings): LastLabel {
  const isPrompt = fields.some(([name, path]) => name === field && PROMPT_PATH.test(path));
  return new LastLabel((value) => (isPrompt && typeof value !== "number" ? promptName(value) : taskName(value)));
}

/** Names tasks and groups so that no prompt shows in a report. */
export class TaskNamer {
  readonly group: LastLabel;
  private readonly task: LastLabel;
  private readonly prompt = new LastLabel(promptName);
  private readonly excerpt = new LastLabel(startOf);

  constructor(settings: ReadSettings) {
    this.task = namerOf("task", settings);
    this.group = namerOf("group", settings);
  }

  taskOf(record: JsonObject): string {
    const task = this.task.of(record.task);
    if (task !== "" || record.prompt === undefined) return task;
    // A converted record already has the task that its prompt stood for, if it stood for one.
    return isObject(record._audit) && record._audit.version !== undefined ? "" : this.prompt.of(decoded(record.prompt));
  }

  textOf(record: JsonObject, task: string): string | undefined {
    return this.excerpt.of(promptOf(record, task)) || undefined;
  }
}

/** The prompt, which may have been logged as the task. */
export function promptOf(record: JsonObject, task: string): unknown {
  return record.prompt ?? (isPromptName(task) && record.task !== task ? record.task : undefined);
}
