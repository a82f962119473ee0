import { isDeepStrictEqual } from "node:util";
import { AuditError } from "../../rollout/errors.js";
import { firstAt, valueAt } from "../../rollout/paths.js";
import { ALIASES } from "../../rollout/rollout.js";
import { asNumber, asTruth, isAbsent, isChat, isObject, type JsonObject } from "../../rollout/values.js";
import type { ReadSettings } from "../settings.js";
import { decoded, isText } from "../transcript.js";
import { hasTerms } from "./aliases.js";
import { listInText } from "./list-text.js";
import { parseSuccessRule } from "./success-rule.js";

/** The objects in these lists are the parts of one rollout, however many they are. */
const OWN_LISTS = ["checks", "tests", "turns", "tool_calls"];

/** A tensor of shape (n, 1) is written as n lists of one number. */
function listIn(written: unknown): unknown {
  const list = listInText(written);
  const isOneNumber = (item: unknown): boolean =>
    Array.isArray(item) && item.length === 1 && (item[0] === null || ["number", "boolean"].includes(typeof item[0]));
  return Array.isArray(list) && list.every((item) => item === null || isOneNumber(item)) ? list.flat() : list;
}

const asOutcome = (item: unknown): unknown => asTruth(item) ?? asNumber(item);

function listOf(written: unknown, read: (item: unknown) => unknown): unknown[] | undefined {
  if (typeof written !== "object" && typeof written !== "string") return undefined;
  const list = listIn(written);
  const fits =
    Array.isArray(list) && list.length > 0 && list.every((item) => item === null || read(item) !== undefined);
  return fits ? list : undefined;
}

function elementOf(written: unknown, key: string, index: number, count: number): unknown {
  const value = listIn(written);
  if (isObject(value) && !isText(value)) {
    const entries = Object.entries(value).map(([name, part]) => [name, elementOf(part, name, index, count)]);
    return Object.fromEntries(entries);
  }
  if (!Array.isArray(value) || value.length !== count) return written;
  const isOfOneRollout =
    (isChat(value) && !value.every(({ role }) => role === "assistant")) ||
    (OWN_LISTS.includes(key) && value.some(isObject));
  if (isOfOneRollout) return written;
  return isChat(value) ? [value[index]] : value[index];
}

/** Shared by all the rollouts, such a list would be taken for one outcome or one reply. */
function refuseOtherLengths(record: JsonObject, count: number, paths: readonly string[]): void {
  for (const path of paths) {
    const list = listInText(valueAt(record, path));
    if (Array.isArray(list) && list.length !== count && !list.some((item) => isObject(item) && !isText(item)))
      throw new AuditError(
        `the lists of this row differ in length: ${path} has ${list.length}, for ${count} rollouts. Give each an element, if only null.`,
      );
  }
}

/** A row may name its lists in the plural. */
function inSingular(entry: JsonObject): JsonObject {
  const { rewards, completions } = entry;
  if (typeof rewards === "number") Object.assign(entry, { reward: entry.reward ?? rewards, rewards: undefined });
  if (isChat(completions)) entry.messages ??= completions;
  else if (isText(completions)) entry.response ??= completions;
  return entry;
}

function splitRow(record: JsonObject, count: number, row: string, taskPaths: readonly string[]): JsonObject[] {
  const entries = Array.from({ length: count }, (_, at) => inSingular(elementOf(record, "", at, count) as JsonObject));
  const differs = (path: string): boolean =>
    entries.some((entry) => !isDeepStrictEqual(decoded(valueAt(entry, path)), decoded(valueAt(entries[0], path))));
  const isOneGroup = !taskPaths.some(differs);
  const sharesId = count > 1 && !isAbsent(record.id) && !differs("id") && !taskPaths.includes("id");
  for (const [index, entry] of entries.entries()) {
    if (isOneGroup) entry.group ??= row;
    if (sharesId) entry.id = `${entry.id}#${index + 1}`;
  }
  return entries;
}

const PROMPT_KEYS = ["prompt", ...ALIASES.prompt!];

/** Reads records whose reward is a list, with one element for each rollout. */
export class ListRows {
  private readonly rewardPath: string | undefined;
  private readonly outcomePath: string | undefined;
  private readonly taskPaths: readonly string[];
  private readonly promptPaths: readonly string[];
  private readonly remark: (words: string) => void;

  constructor({ fields, success }: ReadSettings, remark: (words: string) => void) {
    const pathOf = (field: string): string | undefined => fields.findLast(([name]) => name === field)?.[1];
    const [task, prompt] = [pathOf("task"), pathOf("prompt")];
    this.rewardPath = pathOf("reward");
    this.outcomePath = success === undefined ? undefined : parseSuccessRule(success).path;
    this.taskPaths = task ? [task] : ["task", ...ALIASES.task!];
    this.promptPaths = prompt ? [prompt] : PROMPT_KEYS;
    this.remark = remark;
  }

  /** The number of rollouts in a row of lists; 0 for an ordinary record. */
  count(record: JsonObject): number {
    if (typeof record.reward === "number" && this.rewardPath === undefined) return 0;
    return this.decidingList(record)?.length ?? 0;
  }

  /** They are a group named `row`, unless the record names their group, or is a batch of several tasks. */
  split(record: JsonObject, row: string): JsonObject[] {
    const count = this.count(record);
    refuseOtherLengths(record, count, [this.outcomePath ?? "success", "response", "completion", "completions"]);
    this.remark("rows of lists, split into a rollout for each element");
    return splitRow(record, count, row, this.namingPaths(record));
  }

  /** The values that tell a row from others. */
  identityOf(record: JsonObject): unknown {
    return decoded([
      this.decidingList(record),
      record.id,
      ...this.namingPaths(record).map((path) => valueAt(record, path)),
    ]);
  }

  private namingPaths(record: JsonObject): readonly string[] {
    return firstAt(record, this.taskPaths) === undefined ? this.promptPaths : this.taskPaths;
  }

  private decidingList(record: JsonObject): unknown[] | undefined {
    const { rewardPath, outcomePath } = this;
    const reward = rewardPath === undefined ? record.reward : valueAt(record, rewardPath);
    if (!isAbsent(reward)) return listOf(reward, asNumber);
    const outcome = outcomePath === undefined ? record.success : valueAt(record, outcomePath);
    // Beside one outcome, a list of scores is that one rollout's.
    if (!isAbsent(outcome)) return listOf(outcome, asOutcome);
    const rewards = record.completions === undefined ? undefined : listOf(record.rewards, asNumber);
    return rewards ?? (hasTerms(record) || record._audit !== undefined ? undefined : listOf(record.score, asNumber));
  }
}
