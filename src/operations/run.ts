import { audit } from "../audit/audit.js";
import { straysAmong } from "../audit/findings/stray-files.js";
import type { Report } from "../audit/report.js";
import { barEndFits } from "../read/labels/label-table.js";
import { linesOf } from "../read/plan/lines.js";
import { inRanges } from "../read/plan/ranges.js";
import { AuditError } from "../rollout/errors.js";
import { isPosition } from "../rollout/ids.js";
import { buildRuns } from "../run/build.js";
import { type Detail, pathsKept } from "../run/rollout-columns.js";
import type { Run } from "../run/run.js";
import { measureInThreads } from "../threads/measuring-thread.js";
import { Workers, withSpareThreads } from "../threads/workers.js";
import { commandsFor } from "./command-lines.js";
import { refuseUnknownOptions } from "./flags.js";
import {
  type AuditOptions,
  auditSettings,
  type InputOptions,
  type MetricOptions,
  type SpecOptions,
} from "./options.js";
import { type Inputs, loadRewards, readPlan, readSettings, withInputs } from "./prepare.js";
import { withSpecSource } from "./spec-source.js";
import { asTrained } from "./trained.js";
import { verifyReading, verifyScores, warnOfStrays, withStrayFileAdvice } from "./verify.js";

export interface RunOptions extends Detail {
  /** The command wants only what the logs say, so it does not matter whether the spec can score them. */
  readonly ignoresScores?: boolean;
  /** A small batch may hold no rollout that can be scored, which is then only a warning. */
  readonly allowsNoScore?: boolean;
  /** Sources found earlier, in place of the options' inputs. */
  readonly sources?: Inputs;
}

/** The one reading that every command shares. It gives a run for each spec. */
export async function readRuns(
  input: InputOptions & MetricOptions,
  wanted: readonly SpecOptions[],
  options: RunOptions = {},
): Promise<[Run, ...Run[]]> {
  refuseUnknownOptions(input);
  const measuring = auditSettings(input);
  const { threads } = input;
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= 256))
    throw new AuditError("--threads must be a whole number from 1 to 256.");
  const { ignoresScores, allowsNoScore, sources: known, ...asked } = options;
  const detail = { ...asked, defined: Object.keys(input.define ?? {}).length > 0 };
  // Finding the last steps takes a pass of its own, and fitting labels may.
  const readsTwice = input.last !== undefined || input.labels !== undefined;
  if (!known) return withInputs(input, readsTwice, (sources) => readRuns(input, wanted, { ...options, sources }));
  const workers = new Workers(threads);
  workers.startFor(known.found);
  try {
    const rewards = await loadRewards(wanted.map((own) => withSpecSource(own)));
    const { specs, registry } = rewards;
    const paths = pathsKept(detail);
    const settings = await readSettings(input, rewards, { paths, checkNames: Boolean(detail.checks) });
    const plan = await readPlan(known, settings, (files) => workers.look(files, settings));
    // A thread that starts mid-file does not know its line numbers, which default ids and some labels go by.
    const needsLines =
      specs.some(({ components }) => components.some(({ reads }) => reads.includes("id"))) ||
      settings.labels?.rows.some(({ id }) => isPosition(id));
    const sources = withSpareThreads(needsLines ? plan : await inRanges(plan, workers.threads), threads);
    workers.startFor(sources);
    const plugins = wanted.flatMap((spec) => spec.plugins ?? []);
    const job = { sources, settings, specs, plugins, detail };
    let collected = await workers
      .read(job, registry, input)
      .catch((error: unknown) => Promise.reject(withStrayFileAdvice(error, input)));
    if (settings.labels && barEndFits(settings.labels)) collected = await new Workers(1).read(job, registry, input);
    const { notes, pieces, sample } = collected;
    notes.plan = linesOf(plan);
    verifyReading(input, settings, notes, collected.rollouts.rows);
    const runs = buildRuns(collected, specs, detail, {
      notes,
      pieces,
      sample,
      reading: settings,
      settings: measuring,
      registry,
      plugins,
    }).map(asTrained);
    warnOfStrays(input, straysAmong(runs[0]!));
    if (!ignoresScores) verifyScores(runs, input, allowsNoScore);
    return runs as [Run, ...Run[]];
  } finally {
    workers.stop();
  }
}

/** For commands that read twice. */
export function withRereadableSources<Result>(
  input: InputOptions,
  use: (sources: Inputs) => Promise<Result>,
): Promise<Result> {
  return withInputs(input, true, use);
}

export function reportOf(run: Run, options: AuditOptions, by?: string): Promise<Report> {
  const measuredElsewhere = measureInThreads(run, by, options.threads);
  const commands = commandsFor({ ...options, weights: weightsTaken(run, options) });
  return audit(run, { by, measuredElsewhere, commands, inputs: options.inputs });
}

/** Of several specs, each takes only some of the weights, and alone it would refuse the others. */
function weightsTaken({ spec, terms }: Run, { weights = {} }: AuditOptions): Record<string, number> {
  const names = new Set([...spec.components, ...terms].map(({ name }) => name));
  const isTaken = (name: string): boolean =>
    names.has(name) || spec.components.some((owner) => names.has(`${owner.name}.${name}`));
  return Object.fromEntries(Object.entries(weights).filter(([name]) => isTaken(name)));
}
