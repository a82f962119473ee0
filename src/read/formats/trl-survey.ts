import { basename, dirname } from "node:path";
import { groupedBy, sumOf } from "../../rollout/collections.js";
import { asCopyOf, type Source, skipped } from "../sources/source.js";
import { type TrainerState, trainerStateNear } from "./trainer-state.js";
import type { TableShape } from "./trl-tables.js";
import { isWandbTable, originalsOfTables } from "./wandb-copies.js";

/** What the survey tells the mapper. */
export interface TrlColumns {
  /** Numeric columns that are no rewards. */
  readonly extraColumns?: readonly string[];
  /** The reward functions that the trainer's state names. */
  readonly rewardNames?: readonly string[] | undefined;
}

type TrlTable = TableShape & { readonly file: Source };

const MOST_STEPS_NAMED = 5;

/** A run is a folder of TRL's files, and any folder of W&B tables that shares a batch with it. */
export async function surveyTrl(logs: readonly Source[]): Promise<Source[]> {
  const tables = logs.flatMap((file) => (file.survey?.detail ? [{ ...(file.survey.detail as TableShape), file }] : []));
  tables.sort((a, b) => a.step - b.step);
  const originals = await originalsOfTables(tables.map(({ file }) => file));
  const joined = new Map([...originals].map(([table, original]) => [dirname(table.home), dirname(original.home)]));
  const runs = groupedBy(tables, ({ file }) => joined.get(dirname(file.home)) ?? dirname(file.home));
  return [...runs].flatMap(([home, own]) => surveyRun(home, own, originals));
}

/** Decides, for all the files of a run alike, which columns are no rewards and which files are not training's. */
function surveyRun(home: string, tables: TrlTable[], originals: ReadonlyMap<Source, Source>): Source[] {
  const isInPlace = ({ file }: TrlTable): boolean => dirname(file.home) === home;
  const folder = dirname(tables.find(isInPlace)!.file.path);
  const state =
    trainerStateNear(folder) ?? (basename(home) === "completions" ? trainerStateNear(`${folder}/..`) : undefined);
  // An evaluation overwrites a step's file, but adds a table: the state's steps say nothing of the tables.
  const evaluations = [...groupedBy(tables, ({ file }) => isWandbTable(file))].flatMap(([areTables, own]) =>
    evaluationTables(own, areTables ? undefined : state),
  );
  // Until the next batch is generated, later steps log the same buffer.
  const batches = new Set(evaluations.map(({ fingerprint }) => fingerprint));
  const distinct = tables.filter(({ file }) => !originals.has(file));
  const mixed = distinct.filter(({ fingerprint }) => batches.has(fingerprint));
  const hasTraining = mixed.length < distinct.length;
  const extraColumns = extraColumnsOf(tables, state);
  const remarks = [
    ...(extraColumns.length > 0 ? [`TRL's extra columns are metrics, not rewards: ${extraColumns.join(", ")}`] : []),
    ...(mixed.length > 0 ? [evaluationRemark(mixed, hasTraining)] : []),
  ];
  const detail: TrlColumns = { extraColumns, rewardNames: state?.rewardNames };
  const survey = { run: hasTraining ? home : `${home} (evaluation)`, remarks, detail };
  return tables.map(({ file, fingerprint }) => {
    const original = originals.get(file);
    if (original) return asCopyOf({ ...file, survey }, original);
    const isLeftOut = hasTraining && batches.has(fingerprint);
    return isLeftOut ? skipped({ ...file, survey }, "side file", "it holds evaluation rows") : { ...file, survey };
  });
}

function evaluationRemark(tables: TrlTable[], isLeftOut: boolean): string {
  const steps = [...new Set(tables.map(({ step }) => step))];
  const listed = steps.slice(0, MOST_STEPS_NAMED).join(", ") + (steps.length > MOST_STEPS_NAMED ? ", …" : "");
  return isLeftOut
    ? `TRL's files with evaluation rows are left out: ${tables.length}, at step ${listed}`
    : "every TRL file here holds evaluation rows, so these figures are not training's alone";
}

/** TRL writes the columns of `log_extra` after the rewards, and marks neither. */
function extraColumnsOf(tables: TrlTable[], state: TrainerState | undefined): string[] {
  const columns = [...new Set(tables.flatMap(({ spread }) => [...spread.keys()]))];
  const named = state?.rewardNames ?? [];
  if (named.length > 0 && named.every((name) => columns.includes(name))) {
    // A function that has not yet given a score is missing from the state, but stands among the others.
    const lastReward = columns.findLastIndex((column) => named.includes(column) || /reward/i.test(column));
    return columns.slice(lastReward + 1);
  }
  const ever = (column: string, where: string): boolean => tables.some(({ spread }) => spread.get(column) === where);
  if (!columns.some((column) => ever(column, "within groups"))) return [];
  const describesPrompt = (column: string): boolean => ever(column, "between groups") && !ever(column, "within groups");
  return columns.slice(1).filter((column) => describesPrompt(column) && !/reward/i.test(column));
}

/**
 * An evaluation's rows push the first of the training batch out of TRL's buffer, which is then logged again.
 * The state lists those steps. For steps that no state covers, the tables' own shapes tell.
 */
function evaluationTables(tables: TrlTable[], state: TrainerState | undefined): TrlTable[] {
  const isCovered = ({ step }: TrlTable): boolean => state !== undefined && step <= state.lastStep;
  return [
    ...tables.filter(({ step }) => state?.wasEvaluated(step)),
    ...[...unevenTables(tables), ...tablesEndingAlike(tables), ...secondTables(tables)].filter(
      (table) => !isCovered(table),
    ),
  ];
}

/** Where most tables are whole groups of one size, those of the same length with a group cut or of another size. */
function unevenTables(tables: TrlTable[]): TrlTable[] {
  const rowsOf = ({ sizes }: TrlTable): number => sumOf(sizes, Number);
  const shapeOf = (table: TrlTable): string | undefined =>
    new Set(table.sizes).size === 1 ? `${table.sizes[0]}/${rowsOf(table)}` : undefined;
  const even = [...groupedBy(tables, shapeOf).values()].find(({ length }) => 2 * length >= tables.length)?.[0];
  if (!even) return [];
  return tables.filter(
    (table) => rowsOf(table) === rowsOf(even) && table.sizes.some((size) => size % even.sizes[0]! !== 0),
  );
}

/** Every evaluation ends on the same prompts: at each multiple of some step, and at no other but the run's last. */
function tablesEndingAlike(tables: TrlTable[]): TrlTable[] {
  const batches = tables.filter((table, at) => table.fingerprint !== tables[at - 1]?.fingerprint);
  const recurring = [...groupedBy(batches, ({ ending }) => ending).values()].filter(({ length }) => length > 1);
  // A data set that is not shuffled brings every ending round again.
  if (recurring.length !== 1 || recurring[0]!.length === batches.length) return [];
  const [alike] = recurring as [TrlTable[]];
  const period = alike.find(({ step }) => step > 0)?.step ?? 1;
  const isDue = ({ step }: TrlTable): boolean => step % period === 0;
  const isPeriodic = batches.every((table) => table === batches.at(-1) || isDue(table) === alike.includes(table));
  return isPeriodic && alike.filter(isDue).length > 1 ? alike : [];
}

/** W&B keeps the training table of a step, and the evaluation's after it. */
function secondTables(tables: TrlTable[]): TrlTable[] {
  const logged = tables.filter(({ file }) => isWandbTable(file));
  return [...groupedBy(logged, ({ step }) => step).values()].flatMap(([first, ...later]) =>
    later.filter(({ fingerprint }) => fingerprint !== first!.fingerprint),
  );
}
