import { valueAt } from "../../rollout/paths.js";
import type { Rollout } from "../../rollout/rollout.js";
import { digest, type JsonObject } from "../../rollout/values.js";
import { withContents } from "../containers/open.js";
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
import { agreedStep } from "./step-series.js";

const REPLIES = ["completion", "response", "output"];

/** What the user named and has no size is a stream, which a look would use up. */
export function needsLook(source: Source): boolean {
  return source.kind === "file" && !source.skipped && (source.isFound || isRereadable(source));
}

/** Opens each file once, to decide what it is and to note what the rules between files need. */
export class Looker {
  private readonly settings: ReadSettings;
  private readonly notes = emptyNotes();
  private readonly recipes: RecipeMaker;

  constructor(settings: ReadSettings) {
    this.settings = settings;
    this.recipes = new RecipeMaker(forKeysOnly(settings), this.notes);
  }

  /** A file with a fault stays undecided. */
  async look(source: Source): Promise<Source> {
    const looking = withContents(source, { ...openOptions(this.settings), unsampled: REPLIES }, async (contents) => {
      const { entry, log, isDoubtful = false } = await identify(source, contents, this.settings);
      return log ? this.lookInto(entry, log, isDoubtful) : entry;
    });
    return (await unlessFaulty(looking, source)) ?? source;
  }

  private async lookInto(
    entry: Source,
    { container, sample, isTable, isDocument }: Log,
    isDoubtful: boolean,
  ): Promise<Source> {
    const format = formatNamed(entry.format!);
    const detail = await format.look?.(entry, {
      sample,
      each: (selection, visit) => visitRecords(container, entry, selection, visit),
    });
    const file = detail === undefined ? entry : { ...entry, survey: { detail } };
    const reportPath = this.settings.fields.find(([name]) => name === "ctrf")?.[1] ?? "ctrf";
    const isLink = (value: unknown): boolean => typeof value === "string" && /^\s*[^\s[{]/.test(value);
    const isConverted = typeof valueAt(sample[0], "_audit.source") === "string";
    const opening = digest(JSON.stringify(sample.slice(0, 2)));
    const recipe = this.recipes.recipeFor(file, format, sample, isTable);
    const isInOrder = isDocument || recipe.needsLines || format.sequence?.(file, sample) !== undefined;
    const traits = {
      isDoubtful,
      repeatsTask: isDoubtful && repeatsTask(sample),
      linksReports: sample.some((record) => isLink(valueAt(record, reportPath))),
      conversion: isConverted ? (valueAt(sample[0], "_audit.sampled") === true ? "sample" : "whole") : undefined,
      canSplit: !isInOrder && ["jsonl", "csv", "parquet"].includes(file.container!),
    } as const;
    const [first, second] = (await unlessFaulty(this.firstRollouts(file, recipe, sample), file)) ?? [];
    const step = agreedStep(file, first?.step);
    return {
      ...file,
      run: first?.run,
      step,
      traits: { ...traits, opening: second && opening, firstStep: first?.step },
    };
  }

  private async firstRollouts(
    file: Source,
    recipe: Recipe,
    sample: JsonObject[],
  ): Promise<Pick<Rollout, "run" | "step">[]> {
    const found: Pick<Rollout, "run" | "step">[] = [];
    const intake = new Intake(
      recipe,
      file,
      { take: ({ run, step }) => found.push({ run, step }) },
      this.notes,
      undefined,
    );
    for (const [index, record] of sample.entries()) if (found.length < 2) intake.record(record, index + 1);
    return found;
  }
}
