import { dirname, isAbsolute, sep } from "node:path";
import { describeStrays } from "../audit/findings/stray-files.js";
import { barEndFits } from "../read/labels/label-table.js";
import { LogReader } from "../read/log-reader.js";
import { fingerprintOf } from "../read/plan/fingerprints.js";
import { Compactor, type CompactRecord } from "../read/records/compact.js";
import type { RolloutSink } from "../read/records/intake.js";
import { forKeysOnly, type ReadSettings } from "../read/settings.js";
import { type Source, singly } from "../read/sources/source.js";
import { needsOf } from "../reward/needs.js";
import { pathsAsked } from "../reward/questions.js";
import type { Spec } from "../reward/spec.js";
import { HygieneFilter } from "../rollout/hygiene.js";
import { positionOf } from "../rollout/ids.js";
import type { JsonObject } from "../rollout/values.js";
import { refuseUnknownOptions } from "./flags.js";
import type { InputOptions, SpecOptions } from "./options.js";
import { type Inputs, loadRewards, readPlan, readSettings, withInputs } from "./prepare.js";
import { readRuns } from "./run.js";
import { SAMPLE_PATHS, Sample, type SampleOptions, wantsSample } from "./sample.js";
import { withSpecSource } from "./spec-source.js";
import { verifyReading, warnOfStrays, withStrayFileAdvice } from "./verify.js";

export interface ConvertOptions extends InputOptions, SpecOptions, SampleOptions {
  /** What it reads is kept whole, however long. */
  readonly spec?: SpecOptions["spec"] | undefined;
  /** More paths to keep whole. */
  readonly keep?: readonly string[] | undefined;
  /** For one shard of many: no rollouts is no error. */
  readonly allowEmpty?: boolean | undefined;
}

export interface Conversion {
  readonly records: number;
  readonly malformed: number;
  readonly passed_over: number;
}

type Write = (records: JsonObject[]) => void | Promise<void>;

/** These fields are written as names, so that the text which `--field` takes them from stays behind. */
const NAMED_FIELDS = ["task", "group", "prompt", "error", "run", "id"];

function keptPaths(
  { keep = [] }: ConvertOptions,
  spec: Spec,
  { needs, fields, questions }: ReadSettings,
  added: string[],
): string[] {
  const asked = questions ? pathsAsked(questions) : [];
  const hidden = [
    ...added,
    ...asked,
    ...fields.filter(([name]) => NAMED_FIELDS.includes(name)).map(([, path]) => path),
  ];
  return [...keep, ...needsOf(spec).paths, ...needs.paths.filter((path) => !hidden.includes(path))];
}

/** The start of every id that says where the logs are on this machine, and not which log it is. */
function foldersAbove(inputs: readonly string[], sources: readonly Source[]): string {
  const outside = sources.map(({ name }) => name).filter((name) => isAbsolute(name) || name.startsWith(`..${sep}`));
  const shared = (above: string): boolean => outside.every((name) => name.startsWith(above));
  const input = inputs.find((name) => isAbsolute(name) || name.startsWith(".."));
  if (input === undefined || outside.length === 0) return "";
  let folder = dirname(input.replace(/[^\\/]*[*?[{].*/s, ""));
  while (!shared(folder + sep) && dirname(folder) !== folder) folder = dirname(folder);
  return folder.endsWith(sep) ? folder : folder + sep;
}

/** Hands any input, as our own compact records, to `write`, in batches and in order. */
export async function convert(options: ConvertOptions, write: Write): Promise<Conversion> {
  refuseUnknownOptions(options);
  const isSample = wantsSample(options);
  return withInputs(options, Boolean(isSample || options.last || options.labels), async (inputs) =>
    convertSources(inputs, options, isSample ? await drawSample(inputs, options) : undefined, write),
  );
}

/** Drawn from the rollouts that an audit would count. The second reading repeats this one's warnings. */
async function drawSample(sources: Inputs, options: ConvertOptions): Promise<Sample> {
  const quiet = { ...options, onWarning: undefined };
  const [run] = await readRuns(quiet, [withSpecSource(options, "binary")], { sources, ignoresScores: true });
  return new Sample(run, options);
}

async function convertSources(
  inputs: Inputs,
  options: ConvertOptions,
  sample: Sample | undefined,
  write: Write,
): Promise<Conversion> {
  const rewards = await loadRewards([withSpecSource(options, "binary")]);
  const spec = rewards.specs[0]!;
  const added = sample ? SAMPLE_PATHS : [];
  const paths = [...(options.keep ?? []), ...added];
  const settings = await readSettings(options, rewards, { paths, checkNames: true, everything: true });
  const compactor = new Compactor(
    keptPaths(options, spec, settings, added),
    new HygieneFilter(spec.hygiene),
    settings.questions !== undefined,
  );
  const sources = (await readPlan(inputs, settings)).flatMap(singly);
  // What is written cannot be taken back, so the labels are tried first.
  if (settings.labels) {
    const rehearsal = new LogReader({ ...settings, needs: forKeysOnly(settings).needs }, { take: () => {} });
    for (const source of sources) await rehearsal.read(source, 0);
    barEndFits(settings.labels);
  }
  const above = foldersAbove(options.inputs, sources);
  const shortened = (id: string): string => (id.startsWith(above) ? id.slice(above.length) : id);
  let batch: CompactRecord[] = [];
  let records = 0;
  let fingerprint: string | undefined;
  // The output no longer says which file a record came from, so only now can a summary be told from the logs.
  const fileHasTask = new Map<string, boolean>();
  const sink: RolloutSink = {
    take(rollout) {
      const recordOf = (id: string): CompactRecord => {
        const record = compactor.recordOf(rollout);
        record.id = shortened(id);
        record._audit.source = fingerprint;
        return record;
      };
      if (sample) sample.offer(rollout, recordOf);
      else batch.push(recordOf(rollout.id || positionOf(rollout)));
      records++;
      if (!fileHasTask.get(rollout.file)) fileHasTask.set(rollout.file, Boolean(rollout.task || rollout.group));
    },
    // The last record waits, to carry the count of malformed lines.
    async drain() {
      options.onProgress?.({ records, share: undefined });
      if (batch.length > 1) await write(batch.splice(0, batch.length - 1));
    },
  };
  const reader = new LogReader(settings, sink, options.stdin);
  for (const [unit, source] of sources.entries()) {
    if (!source.skipped) fingerprint = await fingerprintOf(source);
    await reader.read(source, unit).catch((error: unknown) => Promise.reject(withStrayFileAdvice(error, options)));
  }
  const { malformed, passedOver, unfinishedFiles } = reader.notes;
  if (records > 0 || !options.allowEmpty) verifyReading(options, settings, reader.notes, records);
  // Nothing is scored here, so a file is judged by its tasks alone.
  const files = [...fileHasTask].map(([name, hasTask]) => ({ name, hasTask, hasResult: true }));
  warnOfStrays(options, describeStrays(files));
  if (sample) {
    batch = sample.records;
    records = batch.length;
  } else if (malformed > 0) {
    if (batch.length === 0)
      batch.push({ _audit: { version: 1, no_rollout: true, source: fingerprint } } as CompactRecord);
    batch.at(-1)!._audit.malformed = malformed;
  }
  await write(batch);
  return { records, malformed, passed_over: passedOver - unfinishedFiles };
}
