import { basename, dirname } from "node:path";
import { unescape as unescaped } from "node:querystring";
import { stepNamed } from "../../rollout/steps.js";
import { asNumber } from "../../rollout/values.js";
import { innerName, LOG_NAME, type Source } from "./source.js";

const PARTITION = /^([A-Za-z_]\w*)=([^=]*)$/;
const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";
const TABLE_PART = /^part-|\.parquet$/;
const MAY_NAME_STEP = /(step|checkpoint|ckpt|iter|iteration)[_ -]?\d+[\\/.]/i;
const LABELS = ["id", "run", "task", "group", "family"];

/**
 * The fields that folders such as `step=3` supply. A sweep's folders look the same (`group=8`, `reward=dense`),
 * so any but `step` and `run` count only above the part of a table.
 */
export function partitionsNamed(file: Source): [field: string, value: unknown][] {
  if (!file.home.includes("=")) return [];
  const isTablePart = TABLE_PART.test(innerName(file));
  const found = new Map<string, unknown>();
  for (const folder of dirname(file.home).split(/[\\/]/)) {
    const [, field, escaped = ""] = PARTITION.exec(folder) ?? [];
    if (field === undefined || field.startsWith("_") || escaped === NULL_PARTITION) continue;
    const text = unescaped(escaped);
    const number = LABELS.includes(field) ? undefined : asNumber(text);
    const needsNumber = ["step", "reward", "success", "tokens", "truncated", "advantage"].includes(field);
    if ((needsNumber && number === undefined) || !(isTablePart || field === "step" || field === "run")) continue;
    found.set(field, number ?? text);
  }
  return [...found];
}

/** A bare number is as likely a seed or a shard. */
function stepOfName(name: string): number | undefined {
  return /^\D/.test(name) ? stepNamed(name) : undefined;
}

/** The fields that a file's path supplies: its partitions, and the step of a name such as `checkpoint-40`. */
export function partitionFields(file: Source): [field: string, value: unknown][] {
  const named = partitionsNamed(file);
  if (!MAY_NAME_STEP.test(file.home) || named.some(([field]) => field === "step")) return named;
  const names = [...dirname(file.home).split(/[\\/]/), innerName(file).replace(LOG_NAME, "")];
  const step = names.map(stepOfName).findLast((own) => own !== undefined);
  return step === undefined ? named : [...named, ["step", step]];
}

/** The folder that holds a file, or that holds the folders of its steps. */
export function folderOfRun({ home }: Source): string {
  const folder = dirname(home);
  if (stepOfName(basename(folder)) !== undefined && !basename(folder).includes("=")) return dirname(folder);
  return folder.replace(/([\\/](?!run=)\w+=[^\\/]*)+$/, (folders) => (folders.includes("step=") ? "" : folders));
}
