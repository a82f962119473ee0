import { soughtAt, spotOf } from "../audit/describe.js";
import type { Report } from "../audit/report.js";
import { auditTasks } from "../audit/tasks/audit-tasks.js";
import type { TaskSummary } from "../audit/tasks/task-report.js";
import { withoutPhrases } from "../behaviours/behaviour.js";
import { QUICK_SAMPLING } from "../behaviours/sample.js";
import { redacted } from "../behaviours/secrets.js";
import { type RolloutText, readTexts } from "../read/second-reading.js";
import { type Excerpts, excerptOf, spansOf, taskFinder } from "../rollout/excerpt.js";
import { positionOf, type Spot } from "../rollout/ids.js";
import type { Detail } from "../run/rollout-columns.js";
import type { Run } from "../run/run.js";
import type { InputOptions, MetricOptions, SpecOptions } from "./options.js";
import { readRuns, withRereadableSources } from "./run.js";
import { verifierOutputIn } from "./tasks.js";

export interface TextOptions {
  /** Adds excerpts of prompts and replies to the worst groups and the findings' examples. */
  readonly showText?: boolean | undefined;
  /** Keeps the phrases of behaviours, which `showText` does too, without reading the logs again. */
  readonly showPhrases?: boolean | undefined;
  /** False skips the search for behaviours in `score` and `gate`. */
  readonly behaviours?: boolean | undefined;
}

/** In characters. The full texts of a report share their room, so that it stays a file that a browser opens. */
const LENGTHS = { prompt: 300, reply: 400, comparedPrompt: 50_000, longest: 1_000_000, fullTexts: 3_000_000 };
const TASKS_COMPARED = 3;

/** The first rollout of each of a few tasks. */
function spotsOfSomeTasks(run: Run): Spot[] {
  const rows = new Map<string, number>();
  for (const row of run.rollouts) {
    const task = run.columns.task.at(row);
    if (!rows.has(task) && rows.set(task, row).size === TASKS_COMPARED) break;
  }
  return [...rows.values()].map((row) => spotOf(run, row));
}

interface Quotes<Kept> {
  /** By position. */
  readonly texts: Map<string, Kept>;
  /** Cuts what other tasks share from a prompt of more than `length` characters. */
  taskIn(prompt: string | undefined, length: number): string | undefined;
}

/** Reads these rollouts again, with their text and any further `paths`. Only what `keep` gives stays in memory. */
export async function readQuotes<Kept>(
  run: Run,
  spots: readonly Spot[],
  paths: readonly string[] | undefined,
  keep: (text: RolloutText, position: string) => Kept,
): Promise<Quotes<Kept>> {
  const sought = spots.length > 0 ? soughtAt(run, [...spots, ...spotsOfSomeTasks(run)]) : [];
  const tasks = new Map(sought.map((spot) => [positionOf(spot), spot.task]));
  const prompts = new Map<string, string>();
  const { pieces, reading } = run;
  const needs = { ...reading.needs, paths: [...reading.needs.paths, ...(paths ?? [])] };
  const texts = await readTexts({ pieces, reading: { ...reading, needs } }, sought, (text, position) => {
    if (text.prompt) prompts.set(tasks.get(position)!, excerptOf(text.prompt, LENGTHS.comparedPrompt)!);
    return keep(text, position);
  });
  const taskOf = taskFinder(prompts);
  return { texts, taskIn: (prompt, length) => (prompt && prompt.length > length ? taskOf(prompt) : prompt) };
}

/** The summary of an audit has no log text, so the verifiers' last lines take a pass over the tasks. */
function withVerifierOutput(run: Run, summary: TaskSummary | undefined): TaskSummary | undefined {
  if (!summary?.counts.broken) return summary;
  const outputs = new Map(auditTasks(run, verifierOutputIn(run)).tasks.map((row) => [row.task, row.verifier_output]));
  return { ...summary, worst: summary.worst.map((row) => ({ ...row, verifier_output: outputs.get(row.task) })) };
}

/** A report is passed around, so it hides what looks like a secret. That comes before any cut, which could split one. */
function withoutSecrets(text: string | undefined, marks: readonly string[] = []): string | undefined {
  return text && redacted(excerptOf(text, LENGTHS.longest, spansOf(text, marks, 1))!);
}

async function excerptsAt(
  run: Run,
  spots: readonly Spot[],
  phrases: readonly string[],
): Promise<(spot: Spot) => Excerpts> {
  const room = LENGTHS.fullTexts / (2 * spots.length);
  const { texts, taskIn } = await readQuotes(run, spots, undefined, (text) => {
    const reply = withoutSecrets(text.reply, phrases);
    const marks = phrases.filter((phrase) => reply?.includes(phrase));
    const spans = spansOf(reply ?? "", marks, 1);
    const prompt = excerptOf(text.prompt, LENGTHS.comparedPrompt);
    return { marks, prompt, reply: excerptOf(reply, LENGTHS.reply, spans), fullReply: excerptOf(reply, room, spans) };
  });
  return (spot) => {
    const { marks, reply, fullReply, ...kept } = texts.get(positionOf(spot))!;
    const prompt = excerptOf(withoutSecrets(taskIn(kept.prompt, LENGTHS.prompt)), LENGTHS.prompt);
    const fullPrompt = excerptOf(withoutSecrets(kept.prompt), room);
    const full_text = {
      prompt: fullPrompt === prompt ? undefined : fullPrompt,
      reply: fullReply === reply ? undefined : fullReply,
    };
    return {
      prompt,
      reply,
      ...(marks.length > 0 && { marks }),
      ...((full_text.prompt ?? full_text.reply) && { full_text }),
    };
  };
}

async function withExcerpts(run: Run, report: Report): Promise<Report> {
  const { worst_groups, findings, behaviours = [] } = report;
  const shown = [...worst_groups.flatMap(({ rollouts }) => rollouts), ...findings.flatMap(({ examples }) => examples)];
  // More marks would draw the eye from those that matter.
  const phrases = behaviours.flatMap(({ phrase, is_shortcut }, at) =>
    phrase && (is_shortcut || at === 0) ? phrase : [],
  );
  const excerptsOf = await excerptsAt(run, shown, phrases);
  const quoted = <Item extends Spot>(item: Item): Item => ({ ...item, ...excerptsOf(item) });
  return {
    ...report,
    task_summary: withVerifierOutput(run, report.task_summary),
    worst_groups: worst_groups.map((group) => ({ ...group, rollouts: group.rollouts.map(quoted) })),
    findings: findings.map((finding) => ({ ...finding, examples: finding.examples.map(quoted) })),
  };
}

/** Reads the runs for `use`, whose `withText` adds the excerpts to a report under `showText`, and else strips log text. */
export async function withRuns<Result>(
  options: InputOptions & MetricOptions & TextOptions,
  wanted: readonly SpecOptions[],
  given: Detail,
  use: (runs: [Run, ...Run[]], withText: (report: Report) => Promise<Report>) => Promise<Result>,
): Promise<Result> {
  // Specs that are compared share their text, so no behaviour tells them apart.
  const seeksBehaviours = wanted.length === 1 && options.behaviours !== false;
  const detail = { ...given, behaviours: seeksBehaviours ? QUICK_SAMPLING : undefined };
  if (options.showText !== true) {
    const runs = await readRuns(options, wanted, detail);
    return use(runs, async (report) => (options.showPhrases ? report : withoutPhrases(report)));
  }
  return withRereadableSources(options, async (sources) => {
    const runs = await readRuns(options, wanted, { ...detail, sources });
    return use(runs, (report) => withExcerpts(runs[0], report));
  });
}
