import { type Explanation, explainRollouts, listRollouts } from "../audit/investigate/explain.js";
import { matchesIn, type Search, searchOf } from "../audit/investigate/explain-matches.js";
import type { Wanted } from "../audit/investigate/explain-search.js";
import { meaningOf } from "../reward/formula/names.js";
import { AuditError } from "../rollout/errors.js";
import { excerptOf, spansOf } from "../rollout/excerpt.js";
import { positionOf, type Spot } from "../rollout/ids.js";
import type { Run } from "../run/run.js";
import type { AuditOptions } from "./options.js";
import { type RunOptions, readRuns, withRereadableSources } from "./run.js";
import { readQuotes } from "./show-text.js";

export interface ExplainOptions extends AuditOptions, Wanted {
  /** Gives the text of the explained rollouts whole, as `--verbose` does. */
  readonly wholeText?: boolean | undefined;
}

/** In characters. */
const LENGTHS = { prompt: 600, reply: 1200, answer: 300, siblingReply: 200 };
const MOST_LISTED = 200;
const DETAIL = { values: true, turns: true, checks: true };

async function withText(run: Run, explanation: Explanation, isWhole: boolean, search?: Search): Promise<Explanation> {
  const { groups } = explanation;
  const explained = new Set(groups.flatMap((group) => group.explained.map(positionOf)));
  const shown = (text: string | undefined, length: number, marks: string[] = []): string | undefined =>
    isWhole || text === undefined ? text : excerptOf(text, length, spansOf(text, marks, 1));
  const listed = groups.flatMap(({ rollouts }) => rollouts);
  const paths = search?.sources.flatMap((name) => meaningOf(name).reads);
  const { texts, taskIn } = await readQuotes(run, listed, paths, ({ prompt, reply, answer, record }, position) => {
    const found = search && explained.has(position) ? matchesIn(record, search) : undefined;
    const own = explained.has(position)
      ? { ...found, prompt, reply: shown(reply, LENGTHS.reply, found?.marks), answer: shown(answer, LENGTHS.answer) }
      : undefined;
    return { replyEnd: excerptOf(reply, LENGTHS.siblingReply), own };
  });
  const inFull = <Item extends Spot>(item: Item): Item => {
    const { prompt, ...own } = texts.get(positionOf(item))?.own ?? {};
    return { ...item, ...own, prompt: isWhole ? prompt : excerptOf(taskIn(prompt, LENGTHS.prompt), LENGTHS.prompt) };
  };
  return {
    ...explanation,
    groups: groups.map((group) => ({
      ...group,
      rollouts: group.rollouts.map((item) => ({ ...item, reply: texts.get(positionOf(item))?.replyEnd })),
      explained: group.explained.map(inFull),
    })),
  };
}

/** `where` drops rollouts before groups form, so the group of the first match takes a reading without it. */
async function explainWhere(options: ExplainOptions, expression: string, how: RunOptions): Promise<Explanation> {
  const [narrowed] = await readRuns(options, [options], { ...how, ignoresScores: true });
  const { count, first } = listRollouts(narrowed, options, 1 + MOST_LISTED);
  const questions = narrowed.reading.questions!;
  const [run] = await readRuns({ ...options, where: undefined, onWarning: undefined }, [options], {
    ...how,
    ...DETAIL,
  });
  const explanation = explainRollouts(run, { id: positionOf(first[0]!) });
  const where = { expression, rollouts: count, others: first.slice(1) };
  const search = searchOf(questions.where!, questions.definitions);
  return withText(run, { ...explanation, where }, Boolean(options.wholeText), search);
}

/** One rollout's text and arithmetic, beside the rest of its group. Without a spec, it shows what was logged. */
export async function explain(given: ExplainOptions): Promise<Explanation> {
  const { id, task, where } = given;
  if (id === undefined && task === undefined && where === undefined) {
    throw new AuditError(
      "say what to explain, with --id ID, --task TASK or --where EXPR. The findings of `score` list ids.",
    );
  }
  const ignoresScores = given.spec === undefined && given.formula === undefined;
  const options = ignoresScores ? { ...given, spec: "logged" } : given;
  return withRereadableSources(options, async (sources) => {
    if (where !== undefined) return explainWhere(options, where, { sources, ignoresScores });
    const [run] = await readRuns(options, [options], { ...DETAIL, sources, ignoresScores });
    return withText(run, explainRollouts(run, options), Boolean(options.wholeText));
  });
}
