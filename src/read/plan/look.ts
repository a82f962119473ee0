import { valueAt } from "../../rollout/paths.js";
import type { Provenance, Rollout } from "../../rollout/rollout.js";
import { digest, type JsonObject } from "../../rollout/values.js";
import { REPLY_KEYS } from "../containers/container.js";
import { withContents } from "../containers/open.js";
import type { OpenLog } from "../formats/format.js";
import { formatNamed } from "../formats/index.js";
import { emptyNotes } from "../notes.js";
import { Intake } from "../records/intake.js";
import { type Recipe, RecipeMaker } from "../records/recipe.js";
import { forKeysOnly, type ReadSettings } from "../settings.js";
import { unlessFaulty, visitRecords } from "../sources/content.js";
import { isRereadable, type Source } from "../sources/source.js";
import { repeatsTask } from "./evidence.js";
import { identify } from "./identify.js";
import { type Log, openOptions } from "./log.js";
import { SMALLEST_SPLIT_BYTES } from "./ranges.js";
import { agreedStep } from "./step-series.js";

type Keys = Pick<Rollout, "run" | "step">;

/** What the user named and has no size is a stream, which a look would use up. */
export function needsLook(source: Source): boolean {
  return (
    source.kind === "file" && !source.skipped && source.step === undefined && (source.isFound || isRereadable(source))
  );
}

/** Opens each file once, to decide what it is and to note what the rules between files need. */
export async function lookAt(files: Iterable<Source>, settings: ReadSettings): Promise<Source[]> {
  const options = { ...openOptions(settings), unsampled: REPLY_KEYS };
  const recipes = new RecipeMaker(forKeysOnly(settings), emptyNotes());
  const entries: Source[] = [];
  for (const file of files) {
    const looking = withContents(file, options, async (contents) => {
      const { entry, log, isDoubtful = false } = await identify(file, contents, settings);
      return log ? described(await withDetail(entry, log), log, isDoubtful, recipes) : entry;
    });
    // A file with a fault stays undecided.
    entries.push((await unlessFaulty(looking, file)) ?? file);
  }
  return entries;
}

async function withDetail(file: Source, { container, sample }: Log): Promise<Source> {
  const log: OpenLog = { sample, each: (selection, visit) => visitRecords(container, file, selection, visit) };
  const detail = await formatNamed(file.format!).look?.(file, log);
  return detail === undefined ? file : { ...file, survey: { detail } };
}

async function described(file: Source, log: Log, isDoubtful: boolean, recipes: RecipeMaker): Promise<Source> {
  const { sample, isTable, isDocument } = log;
  const format = formatNamed(file.format!);
  const recipe = recipes.recipeFor(file, format, sample, isTable);
  const reportPath = recipe.settings.fields.find(([name]) => name === "ctrf")?.[1] ?? "ctrf";
  const isInOrder = isDocument || recipe.needsLines || format.sequence?.(file, sample) !== undefined;
  const { source, sampled }: Provenance = sample[0]?._audit ?? {};
  // Mapping changes the records, so these come first.
  const traits = {
    isDoubtful,
    repeatsTask: isDoubtful && repeatsTask(sample),
    linksReports: sample.some((record) => isLink(valueAt(record, reportPath))),
    conversion: source === undefined ? undefined : sampled ? "sample" : "whole",
    canSplit: !isInOrder && ["jsonl", "csv", "parquet"].includes(file.container!),
  } as const;
  const isCostly = file.container === "parquet" && file.size >= SMALLEST_SPLIT_BYTES && !isDocument;
  const kept = isCostly ? structuredClone(sample) : undefined;
  const opening = digest(JSON.stringify(sample.slice(0, 2)));
  const rollouts = (await unlessFaulty(firstRollouts(file, recipe, sample), file)) ?? [];
  const { run, step } = rollouts[0] ?? {};
  return {
    ...file,
    sample: kept,
    run,
    step: rollouts.every((other) => other.step === step) ? agreedStep(file, step) : undefined,
    traits: { ...traits, opening: rollouts[1] && opening, firstStep: step },
  };
}

function isLink(value: unknown): boolean {
  return typeof value === "string" && /^\s*[^\s[{]/.test(value);
}

async function firstRollouts(file: Source, recipe: Recipe, sample: JsonObject[]): Promise<Keys[]> {
  const found: Keys[] = [];
  const intake = new Intake(
    recipe,
    file,
    { take: ({ run, step }) => found.push({ run, step }) },
    emptyNotes(),
    undefined,
  );
  // Between the first records and the last of the sample, a log in order has nothing new.
  for (const [index, record] of sample.entries())
    if (found.length < 2 || index === sample.length - 1) intake.record(record, index + 1);
  return found;
}
