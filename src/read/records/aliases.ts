import { ALIAS_NAMES, ALIASES, ROLLOUT_FIELDS } from "../../rollout/rollout.js";
import { fields, type Selection, selectionOf, union } from "../../rollout/selection.js";
import { stepNamed } from "../../rollout/steps.js";
import { asNumber, asTruth, isAbsent, isChat, isObject, type JsonObject } from "../../rollout/values.js";
import type { ReadSettings } from "../settings.js";
import { asMessages, decoded, isText } from "../transcript.js";

/** Undefined for a value of the wrong kind, and where the record says the same in another way. */
type Reader = (value: unknown, record: JsonObject) => unknown;

const asScalar = (value: unknown): unknown => (typeof value === "object" ? undefined : value);
const asMeasure = (value: unknown): number | undefined => (isObject(value) ? undefined : asNumber(value));
const LIMITS = /^(length|max_(new_|output_)?tokens)$/i;

export function hasTerms({ rewards }: JsonObject): boolean {
  return isObject(rewards) ? Object.keys(rewards).length > 0 : typeof rewards === "string" && rewards.includes(":");
}

function endsOnReply({ messages }: JsonObject): boolean {
  return isChat(messages) && messages.at(-1)?.role === "assistant";
}

/** By alias, else by field. */
const READERS: Record<string, Reader> = {
  task: asScalar,
  step: (value) => (typeof value === "string" ? stepNamed(value) : asMeasure(value)),
  reward: (value, record) => (hasTerms(record) ? undefined : asMeasure(value)),
  tokens: (value) => (typeof value !== "boolean" && asMeasure(value)! >= 0 ? asMeasure(value) : undefined),
  truncated: (value) => asTruth(value) ?? undefined,
  finish_reason: (value) => (typeof value === "string" && value !== "" ? LIMITS.test(value) : undefined),
  advantage: (value) =>
    Array.isArray(value) && value.every((item) => item === value[0]) ? asMeasure(value[0]) : asMeasure(value),
  prompt: (value) => {
    const prompt = decoded(value);
    return typeof prompt === "string" || isChat(prompt) ? prompt : undefined;
  },
  response: (value, record) => (isText(value) && !endsOnReply(record) ? value : undefined),
  messages: (value) => (isChat(value) || (Array.isArray(value) && value.length === 0) ? asMessages(value) : undefined),
  answer: asScalar,
};

/** Names every key of `ALIASES`. Most records have none, and a loop over the keys would slow them all. */
function hasAlias(record: JsonObject): boolean {
  const ofTokens = record.response_length ?? record.completion_tokens ?? record.completion_len ?? record.output_tokens;
  const ofText = record.question ?? record.completion ?? record.ground_truth;
  const ofEnding = record.is_truncated ?? record.finish_reason ?? record.advantages;
  const ofGroup = record.task_id ?? record.problem_id ?? record.global_step;
  return !isAbsent(ofGroup ?? record.score ?? ofTokens ?? ofText ?? ofEnding);
}

/** Gives a record in our own format the fields that it has only under another name. Each record decides for itself. */
export class Aliases {
  private readonly respellings: (readonly [name: string, written: string])[];
  private aliases: { field: string; key: string; read: Reader; remark: string | undefined }[];
  private readonly wantsPrompt: boolean;
  private readonly isTable: boolean;
  private readonly remark: (words: string) => void;

  constructor(
    sample: readonly JsonObject[],
    settings: ReadSettings,
    isTable: boolean,
    remark: (words: string) => void,
  ) {
    const mapped = settings.fields.map(([name]) => (/^rewards\b/.test(name) ? "reward" : name));
    this.respellings = [...new Set(sample.flatMap(Object.keys))].flatMap((written) => {
      const name = written.trim().toLowerCase();
      const servesAsOtherField = name === "id" && settings.fields.some(([, path]) => path === written);
      const isOurs = ROLLOUT_FIELDS.includes(name) || ALIAS_NAMES.includes(name);
      return name !== written && isOurs && !servesAsOtherField ? [[name, written] as const] : [];
    });
    this.aliases = Object.entries(ALIASES)
      .filter(([field]) => !mapped.includes(field))
      .flatMap(([field, keys]) =>
        keys.map((key) => ({ field, key, read: READERS[key] ?? READERS[field]!, remark: `${field} from ${key}` })),
      );
    this.wantsPrompt = settings.needs.paths.includes("prompt");
    this.isTable = isTable;
    this.remark = remark;
  }

  /** Widens a selection of our fields to their other names. Aliases of fields that it leaves out are not read. */
  select(ours: Selection): Selection {
    this.aliases = this.aliases.filter(({ field }) => selectionOf(ours, field) !== false);
    const named = union(ours, ...this.aliases.map(({ field, key }) => fields({ [key]: selectionOf(ours, field) })));
    return union(named, ...this.respellings.map(([name, written]) => fields({ [written]: selectionOf(named, name) })));
  }

  /** Records exported from a spreadsheet say `Task` for `task`. */
  respell(record: JsonObject): JsonObject {
    const { respellings } = this;
    for (let index = 0; index < respellings.length; index++) {
      const [name, written] = respellings[index]!;
      record[name] ??= record[written];
    }
    return record;
  }

  fill(record: JsonObject): void {
    // A converted record has all its fields under our names, and beside them whatever its tool called a score.
    if (!hasAlias(record) || record._audit !== undefined) return;
    for (const alias of this.aliases) {
      const { field, key, read } = alias;
      const written = record[key];
      if (isAbsent(written) || this.isSettled(field, record)) continue;
      const value = read(written, record);
      if (value === undefined) continue;
      record[field] = value;
      if (alias.remark) this.remark(alias.remark);
      alias.remark = undefined;
    }
  }

  private isSettled(field: string, record: JsonObject): boolean {
    // A reward of null says that the grader gave none. A table has no other way to leave a cell out.
    if (field === "reward" && !this.isTable) return record.reward !== undefined;
    return !isAbsent(record[field]) || (field === "prompt" && !this.wantsPrompt && !isAbsent(record.task));
  }
}
