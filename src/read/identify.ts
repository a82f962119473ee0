import { AuditError } from "../rollout/errors.js";
import { selectPaths, valueAt } from "../rollout/paths.js";
import { isAbsent, isObject, type JsonObject } from "../rollout/values.js";
import { type Container, SAMPLE_SIZE } from "./containers/container.js";
import type { ColumnHints } from "./containers/csv-columns.js";
import { type Contents, withContents } from "./containers/open.js";
import { ctrf } from "./formats/ctrf.js";
import type { Format } from "./formats/format.js";
import { FORMATS, formatNamed } from "./formats/index.js";
import { areOurs, native } from "./formats/native.js";
import { JsonProblem } from "./json/problem.js";
import { parseSuccessRule } from "./records/success-rule.js";
import type { ReadSettings } from "./settings.js";
import { innerName, isNamedAsLines, type Source } from "./sources/source.js";

export type Identity =
  | { readonly kind: "log"; readonly format: Format; readonly sample: JsonObject[]; readonly container: Container }
  | { readonly kind: "archive"; readonly folder: Source }
  | { readonly kind: "cut report" }
  | { readonly kind: "side file"; readonly mayBeOurOutput: boolean }
  | { readonly kind: "passed over" | "broken"; readonly reason: string };

const LOG_NAME = /\.(jsonl?|ndjson|[ct]sv|parquet|eval)$/i;
const REPORT_START = /^\ufeff?\s*\{\s*("(reportFormat|specVersion)"|"results"\s*:\s*\{)/;
const LOG_WORDS = /"(rewards?|success|simulations|num_trials|eval|(is_)?resolved|trial_name|task(_id)?|results)"/;
const TEXT_FIELDS = ["id", "task", "group", "family", "run", "response", "answer"];
const REWARD_FIELDS = ["success", "reward", "rewards", "ctrf", "checks", "turns", "scores"];
const SMALL_FILE_BYTES = 128 * 1024;

function outcomePathOf({ success = "success" }: ReadSettings): string {
  return parseSuccessRule(success).path ?? "success";
}

export function columnHints(settings: ReadSettings): ColumnHints {
  const { needs, fields } = settings;
  const overrides = fields.filter(([name]) => TEXT_FIELDS.includes(name)).map(([, path]) => path);
  return { wanted: needs.paths, text: [...TEXT_FIELDS, ...overrides], outcome: outcomePathOf(settings) };
}

/** Decides what an opened file is. What the user named must be readable; what was found may be passed over. */
export async function identify(source: Source, contents: Contents, settings: ReadSettings): Promise<Identity> {
  if (contents.kind === "archive") return contents;
  if (contents.kind === "empty") return { kind: "passed over", reason: "it is empty" };
  if (contents.kind === "unreadable") {
    // A log that is only an LFS pointer, or is in the wrong encoding, would leave a hole in the audit.
    const hidesLog = LOG_NAME.test(innerName(source)) && /LFS|UTF/.test(contents.refusal);
    if (!source.isFound || hidesLog) throw new AuditError(contents.refusal);
    return { kind: "passed over", reason: "no known format" };
  }
  const { container, head = "" } = contents;
  let records: unknown[];
  try {
    records = await container.sample();
  } catch (error) {
    if (error instanceof JsonProblem) return identifyBroken(source, head, error);
    throw error;
  }
  const sample = records.filter(isObject);
  const [first] = sample;
  const isOurs = areOurs(sample);
  const candidates = FORMATS.filter(
    (format) => !isOurs || format === native || (first && format.isUnmistakable?.(first, source)),
  );
  const isForced = settings.inputFormat !== undefined && !source.isFound;
  const writer = first && !isForced && candidates.find((format) => format.isSideFile?.(first, source));
  if (writer === native && first?.advantage !== undefined) {
    return { kind: "passed over", reason: "it looks like the rows of score --out" };
  }
  if (writer) return { kind: "side file", mayBeOurOutput: writer === native };
  const recognised = first && candidates.find((format) => format.recognises(first, source));
  if (recognised === ctrf && source.isBesideLogs) return { kind: "side file", mayBeOurOutput: true };
  const isAllMalformed = records.length === 0 && isNamedAsLines(source);
  if (!recognised && source.isFound && !isAllMalformed && !(await holdsRewards(source, sample, settings))) {
    return { kind: "passed over", reason: "no outcome or reward field" };
  }
  const format = settings.inputFormat === undefined ? (recognised ?? native) : formatNamed(settings.inputFormat);
  return { kind: "log", format, sample, container };
}

function identifyBroken(source: Source, head: string, problem: JsonProblem): Identity {
  if (REPORT_START.test(head) || /(^|[^a-z])ctrf[^/]*\.json$/i.test(innerName(source))) {
    return source.isBesideLogs ? { kind: "side file", mayBeOurOutput: true } : { kind: "cut report" };
  }
  const isNamedAsLog = LOG_NAME.test(innerName(source));
  if (!source.isFound || (isNamedAsLog && LOG_WORDS.test(head))) throw problem;
  return isNamedAsLog
    ? { kind: "broken", reason: problem.message }
    : { kind: "passed over", reason: "no known format" };
}

/** Whether any record has one of our outcome or reward fields, not only those of the sample. */
async function holdsRewards(source: Source, sample: JsonObject[], settings: ReadSettings): Promise<boolean> {
  const paths = [
    ...REWARD_FIELDS,
    ...settings.fields.filter(([name]) => REWARD_FIELDS.includes(name)).map(([, path]) => path),
    outcomePathOf(settings),
  ];
  // A training config can have a section called `reward`.
  const holds = (record: unknown): boolean =>
    paths.some((path) => {
      const value = valueAt(record, path);
      return value !== undefined && !(path === "reward" && isObject(value) && isAbsent(value.score));
    });
  const lowerCased = (record: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key.toLowerCase(), value]));
  if (sample.some((record) => holds(record) || holds(lowerCased(record)))) return true;
  if (sample.length < SAMPLE_SIZE && source.size < SMALL_FILE_BYTES && innerName(source).endsWith(".json"))
    return false;
  let found = false;
  await withContents(source, { hints: columnHints(settings) }, async (contents) => {
    if (contents.kind !== "records") return;
    const record = (value: unknown): void => {
      found ||= holds(value);
    };
    await contents.container.each(selectPaths(paths), { record, malformed: () => {} }).catch((error: unknown) => {
      if (!(error instanceof JsonProblem)) throw error;
    });
  });
  return found;
}
