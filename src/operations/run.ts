import { audit } from "../audit/audit.js";
import { straysAmong } from "../audit/findings/stray-files.js";
import type { Report } from "../audit/report.js";
import { fileBytes, streamBytes } from "../read/containers/bytes.js";
import { withCopy } from "../read/containers/open.js";
import { barEndFits } from "../read/labels/label-table.js";
import { discover } from "../read/sources/discover.js";
import { splitIntoRanges } from "../read/sources/ranges.js";
import type { Source } from "../read/sources/source.js";
import { AuditError, located } from "../rollout/errors.js";
import { buildRuns } from "../run/build.js";
import { type Detail, rolloutColumns } from "../run/rollout-columns.js";
import type { Run } from "../run/run.js";
import { pathsRead } from "../store/table.js";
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
import { loadRewards, orderedSources, readSettings } from "./prepare.js";
import { withSpecSource } from "./spec-source.js";
import { verifyReading, verifyScores, warnOfStrays, withStrayFileAdvice } from "./verify.js";

export interface RunOptions extends Detail {
  /** The command wants only what the logs say, so it does not matter whether the spec can score them. */
  readonly ignoresScores?: boolean;
  /** A small batch may hold no rollout that can be scored, which is then only a warning. */
  readonly allowsNoScore?: boolean;
  /** Sources found earlier, in place of the options' inputs. */
  readonly sources?: Source[][];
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
  if ((input.last !== undefined || input.labels !== undefined) && !known)
    return withRereadableSources(input, (sources) => readRuns(input, wanted, { ...options, sources }));
  const found = known ?? (await discover(input.inputs));
  const workers = new Workers(found.flat(), threads);
  try {
    const rewards = await loadRewards(wanted.map((own) => withSpecSource(own)));
    const { specs, registry } = rewards;
    const paths = pathsRead(rolloutColumns(detail, specs[0]!.hygiene));
    const settings = await readSettings(input, rewards, { paths, checkNames: Boolean(detail.checks) });
    const whole = await orderedSources(found, settings);
    // A default id holds its line number, which a thread that starts mid-file does not know.
    const readsIds = specs.some(({ components }) => components.some(({ reads }) => reads.includes("id")));
    const sources = withSpareThreads(readsIds ? whole : await inRanges(whole), threads);
    const plugins = wanted.flatMap((spec) => spec.plugins ?? []);
    const job = { sources, settings, specs, plugins, detail };
    let collected = await workers
      .read(job, registry, input)
      .catch((error: unknown) => Promise.reject(withStrayFileAdvice(error, input)));
    if (settings.labels && barEndFits(settings.labels)) collected = await new Workers([], 1).read(job, registry, input);
    const { notes, pieces } = collected;
    verifyReading(input, settings, notes, collected.rollouts.rows);
    const runs = buildRuns(collected, specs, detail, {
      notes,
      pieces,
      reading: settings,
      settings: measuring,
      registry,
      plugins,
    });
    warnOfStrays(input, straysAmong(runs[0]!));
    if (!ignoresScores) verifyScores(runs, input, allowsNoScore);
    return runs as [Run, ...Run[]];
  } finally {
    workers.stop();
  }
}

async function inRanges(sources: Source[]): Promise<Source[]> {
  const split: Source[][] = [];
  for (const source of sources) {
    const failed = (error: unknown): never => {
      throw located(error, { file: source.name });
    };
    split.push(source.size > 0 ? await splitIntoRanges(source).catch(failed) : [source]);
  }
  return split.flat();
}

/** For commands that read twice: standard input and pipes are put on disk first. */
export async function withRereadableSources<Result>(
  input: InputOptions,
  use: (sources: Source[][]) => Promise<Result>,
): Promise<Result> {
  const copyFrom = async (found: Source[][], position: number): Promise<Result> => {
    const next = found.findIndex(
      ([source], index) =>
        index >= position && source && !source.isFound && source.kind !== "folder" && source.size === 0,
    );
    const stream = found[next]?.[0];
    if (!stream) return use(found);
    const bytes = stream.kind === "stdin" ? streamBytes(input.stdin ?? process.stdin) : fileBytes(stream.path);
    return withCopy(bytes, stream, (copy) => copyFrom(found.with(next, [copy]), next + 1)).finally(bytes.close);
  };
  refuseUnknownOptions(input);
  return copyFrom(await discover(input.inputs), 0);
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
