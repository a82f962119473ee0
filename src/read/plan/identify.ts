import { AuditError } from "../../rollout/errors.js";
import { fields } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import { listed } from "../../rollout/wording.js";
import type { Contents, Records } from "../containers/open.js";
import { ctrf } from "../formats/ctrf.js";
import type { Format } from "../formats/format.js";
import { FORMATS } from "../formats/index.js";
import { areOurs, native } from "../formats/native.js";
import { isHandWritten } from "../formats/plain-columns.js";
import { JsonProblem } from "../json/problem.js";
import type { ReadSettings } from "../settings.js";
import { visitRecords } from "../sources/content.js";
import { innerName, isNamedAsLines, isRereadable, LOG_NAME, type Source, skipped } from "../sources/source.js";
import { evidenceIn, laterEvidenceIn, listKeysOf, resultPaths } from "./evidence.js";
import { type Log, listIn, logIn } from "./log.js";

/** A file's entry in the plan, as far as the file alone can tell. */
interface Identity {
  readonly entry: Source;
  /** Its records, if it is a log. */
  readonly log?: Log;
  /** A summary can look the same. */
  readonly isDoubtful?: boolean;
}

const REPORT_START = /^\ufeff?\s*\{\s*("(reportFormat|specVersion)"|"results"\s*:\s*\{)/;
const LOG_WORDS = /"(rewards?|success|simulations|num_trials|eval|(is_)?resolved|trial_name|task(_id)?|results)"/;

function passedOver(source: Source, reason: string): Identity {
  return { entry: skipped(source, "passed over", reason, true) };
}

/** Decides what an opened file is. What the user named must be readable; what was found may be passed over. */
export async function identify(source: Source, contents: Contents, settings: ReadSettings): Promise<Identity> {
  if (contents.kind === "archive")
    return { entry: skipped({ ...source, container: "zip" }, "unpacked", "its files are read one by one") };
  // A file that was empty when it was found may be filling with this command's own output, as under `tee`.
  if (contents.kind === "empty" || (source.isFound && source.size === 0)) return passedOver(source, "it is empty");
  if (contents.kind === "unreadable") {
    // A log that is only an LFS pointer, or is in the wrong encoding, would leave a hole in the audit.
    const hidesLog = LOG_NAME.test(innerName(source)) && /LFS|UTF/.test(contents.refusal);
    if (!source.isFound || hidesLog) throw new AuditError(contents.refusal);
    return passedOver(source, contents.reason ?? "no known format");
  }
  try {
    const log = await logIn(contents);
    return await identifyRecords({ ...source, container: await containerName(source, contents) }, log, settings);
  } catch (error) {
    if (error instanceof JsonProblem) return identifyBroken(source, contents.json?.head ?? "", error);
    throw error;
  }
}

async function containerName(source: Source, { name, json, compression }: Records): Promise<string> {
  const isLines = (await json?.reader.layout()) === "lines" && !innerName(source).endsWith(".json");
  return [isLines ? "jsonl" : name, compression].filter(Boolean).join(", ");
}

/** Our own records may keep another tool's keys, and anyone's can have the plain names that some tools use. */
function candidatesFor(source: Source, sample: JsonObject[]): Format[] {
  const [first] = sample;
  if (!first) return [];
  const [isOurs, looksHandWritten] = [areOurs(sample), sample.some(isHandWritten)];
  const givesWay = (format: Format): boolean =>
    (isOurs || (looksHandWritten && Boolean(format.hasPlainNames?.(first)))) && !format.isUnmistakable?.(first, source);
  return FORMATS.filter((format) => format === native || !givesWay(format));
}

/** Where only plain names suggest a tool, one of our fields in any record, however late, outweighs them. This uses the log up. */
async function turnsOutOurs(source: Source, { container, sample, isTable }: Log, format: Format): Promise<boolean> {
  const first = sample[0]!;
  if (isTable || !isRereadable(source) || !format.hasPlainNames?.(first) || format.isUnmistakable?.(first, source))
    return false;
  const withoutText = fields(Object.fromEntries((format.withheld ?? []).map((key) => [key, false])), "scalar");
  let isOurs = false;
  await visitRecords(container, source, withoutText, (record) => {
    isOurs ||= isHandWritten(record);
  });
  return isOurs;
}

async function identifyRecords(source: Source, log: Log, settings: ReadSettings): Promise<Identity> {
  const { sample } = log;
  const { inputFormat, needs } = settings;
  const first = sample[0]!;
  const asLog = (format: Format, isDoubtful = false): Identity => ({
    entry: { ...source, format: inputFormat ?? format.name },
    log,
    isDoubtful: isDoubtful || source.listKey !== undefined,
  });
  const candidates = candidatesFor(source, sample);
  const isForced = inputFormat !== undefined && !source.isFound;
  const writer = isForced ? undefined : candidates.find((format) => format.isSideFile?.(first, source));
  if (writer === native && first.advantage !== undefined)
    return passedOver(source, "it looks like the rows of score --out");
  if (writer) return { entry: skipped(source, "side file", `a side file of ${writer.title}`, writer === native) };
  const recognised = candidates.find((format) => format.recognises(first, source));
  if (recognised)
    return asLog(inputFormat === undefined && (await turnsOutOurs(source, log, recognised)) ? native : recognised);

  const paths = [...resultPaths(settings), ...(source.isFound ? [] : needs.paths)];
  const isOneObject = sample.length === 1 && !log.isDocument && !log.isTable;
  const isLog = (records: JsonObject[]): boolean =>
    evidenceIn(records, paths) !== undefined ||
    candidatesFor(source, records).some((own) => own.recognises(records[0]!, source));
  const listKeys = isOneObject ? listKeysOf(first, settings, isLog) : [];
  if (listKeys.length > 1) {
    const reason = `it holds several lists of records (${listed(listKeys, 3)}). Put each in a file of its own`;
    if (source.isFound) return passedOver(source, reason);
    throw new AuditError(`${reason}.`);
  }
  const [listKey] = listKeys;
  if (listKey !== undefined) return identifyRecords({ ...source, listKey }, listIn(log, listKey), settings);

  const isOneDocument = isOneObject && innerName(source).endsWith(".json");
  // `convert` would print a config that was named, where an audit finds nothing to score.
  const needsEvidence =
    source.isFound || (isOneDocument && needs.everything && inputFormat === undefined && !first.reward);
  const isAllMalformed = sample.length === 0 && isNamedAsLines(source);
  if (!needsEvidence || isAllMalformed) return asLog(native);
  const evidence =
    evidenceIn(sample, paths) ?? (source.isFound ? await laterEvidenceIn(source, log, paths) : undefined);
  const isSummary = evidence === "score" && source.isFound && isOneDocument;
  return evidence && !isSummary
    ? asLog(native, evidence === "score")
    : passedOver(source, "no outcome or reward field");
}

function identifyBroken(source: Source, head: string, problem: JsonProblem): Identity {
  if (REPORT_START.test(head) || /(^|[^a-z])ctrf[^/]*\.json$/i.test(innerName(source)))
    return { entry: { ...source, container: "json", format: ctrf.name, isCutReport: true } };
  const isNamedAsLog = LOG_NAME.test(innerName(source));
  if (!source.isFound || (isNamedAsLog && LOG_WORDS.test(head))) throw problem;
  return isNamedAsLog
    ? { entry: skipped(source, "broken", problem.message, true) }
    : passedOver(source, "no known format");
}
