import { groupedBy } from "../../rollout/collections.js";
import { fields } from "../../rollout/selection.js";
import { digest, type JsonObject, TOLERANCE } from "../../rollout/values.js";
import { innerName, type Source } from "../sources/source.js";
import type { OpenLog } from "./format.js";

export const NOT_REWARDS: ReadonlySet<string> = new Set(["step", "prompt", "completion", "advantage"]);

/** Its own Parquet file, or its table in a W&B run's `media/table` folder. */
export function isNamedByTrl(file: Source): boolean {
  return /^completions_\d+(\.parquet|_\w+\.table\.json)$/.test(innerName(file));
}

/** The shape of one of TRL's files, without its text. */
export interface TableShape {
  readonly step: number;
  /** The lengths of its stretches of one prompt. */
  readonly sizes: readonly number[];
  /** Equal for tables whose last two prompts are the same. */
  readonly ending: string;
  /** Equal for tables that hold the same batch. */
  readonly fingerprint: string;
  /** Its numeric columns in order, and where each takes more than one value. */
  readonly spread: ReadonlyMap<string, Spread>;
}

type Spread = "within groups" | "between groups" | "nowhere";

const WITHOUT_REPLIES = fields({ prompt: true, completion: false }, "scalar");

function varies(rows: JsonObject[], column: string): boolean {
  const values = rows.map((row) => row[column]).filter(Number.isFinite) as number[];
  return values.some((value) => Math.abs(value - values[0]!) > TOLERANCE);
}

/** Undefined for a file that is not one step's table. */
export async function shapeOfTable(file: Source, log: OpenLog): Promise<TableShape | undefined> {
  if (!isNamedByTrl(file)) return undefined;
  const rows: JsonObject[] = [];
  await log.each(WITHOUT_REPLIES, (row) => rows.push(row));
  const step = Number(rows[0]?.step);
  if (rows.length === 0 || rows.some((row) => Number(row.step) !== step)) return undefined;
  const promptOf = ({ prompt }: JsonObject): string => (typeof prompt === "string" ? prompt : digest(prompt ?? null));
  const starts = rows.flatMap((row, at) => (at === 0 || promptOf(row) !== promptOf(rows[at - 1]!) ? [at] : []));
  const prompts = starts.map((start) => promptOf(rows[start]!));
  const groups = [...groupedBy(rows, promptOf).values()];
  const spreadOf = (column: string): Spread => {
    if (groups.some((group) => varies(group, column))) return "within groups";
    return varies(rows, column) ? "between groups" : "nowhere";
  };
  const isNumeric = (column: string): boolean => rows.some((row) => typeof row[column] === "number");
  const columns = Object.keys(rows[0]!).filter((column) => !NOT_REWARDS.has(column) && isNumeric(column));
  return {
    step,
    sizes: starts.map((start, at) => (starts[at + 1] ?? rows.length) - start),
    ending: digest(prompts.slice(-2).join("\0")),
    fingerprint: digest([...prompts, ...rows.map((row) => row.advantage ?? row.advantages)].join("\0")),
    spread: new Map(columns.map((column) => [column, spreadOf(column)])),
  };
}
