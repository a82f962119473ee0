import { existsSync } from "node:fs";
import { fileBytes, streamBytes } from "../read/containers/bytes.js";
import { copyOf } from "../read/containers/open.js";
import { identitiesOf, identityOf, refuseOutputAsInput } from "../read/files.js";
import { formatNamed } from "../read/formats/index.js";
import { farFiles } from "../read/plan/far-steps.js";
import { type Planning, planOf } from "../read/plan/plan.js";
import { outsideWindow } from "../read/plan/steps.js";
import { stepWindow } from "../read/records/step-window.js";
import { parseSuccessRule } from "../read/records/success-rule.js";
import { type Scratch, withScratch } from "../read/scratch.js";
import { type ReadSettings, RUN_KINDS } from "../read/settings.js";
import { discover } from "../read/sources/discover.js";
import { type Source, withChanges } from "../read/sources/source.js";
import { needsOf } from "../reward/needs.js";
import { namesAsked, pathsAsked } from "../reward/questions.js";
import { loadRegistry, type Registry } from "../reward/registry.js";
import { formulaNamesOf, type Spec } from "../reward/spec.js";
import { AuditError } from "../rollout/errors.js";
import { type Needs, ROLLOUT_FIELDS } from "../rollout/rollout.js";
import { nearest } from "../rollout/wording.js";
import { refuseUnknownOptions } from "./flags.js";
import type { InputOptions, SpecOptions } from "./options.js";
import { questionsOf } from "./questions.js";

export interface Rewards {
  readonly specs: Spec[];
  readonly registry: Registry;
  /** Every file that they were read from. */
  readonly files: string[];
}

/** Of several specs, each takes the weights that name something in it. */
export async function loadRewards(wanted: readonly SpecOptions[]): Promise<Rewards> {
  if (wanted.length === 0 || wanted.some(({ spec }) => !spec)) {
    throw new AuditError(
      "--spec is required and has no default. `reward-audit spec list` shows the built-in ones; `--spec logged` audits the reward in the log.",
    );
  }
  const plugins = wanted.flatMap((options) => options.plugins ?? []);
  // Loaded here and not at start-up, so that threads boot meanwhile.
  const [{ resolveSpec }, registry] = await Promise.all([import("../reward/load/resolve.js"), loadRegistry(plugins)]);
  const resolved = await Promise.all(wanted.map((options) => resolveSpec(options.spec, options, registry)));
  for (const [name, error] of resolved[0]!.unusedWeights)
    if (resolved.every(({ unusedWeights }) => unusedWeights.has(name))) throw error;
  return {
    specs: resolved.map(({ spec }) => spec),
    registry,
    files: [...plugins, ...resolved.flatMap(({ files }) => files)],
  };
}

function checkedFields({ fields = {} }: InputOptions, readPaths: readonly string[]): ReadSettings["fields"] {
  const known = [...ROLLOUT_FIELDS, ...readPaths];
  const unknown = Object.keys(fields).find(
    (name) => !known.includes(name) && !/^(rewards|metrics|scores)\../.test(name),
  );
  if (unknown !== undefined)
    throw new AuditError(`--field ${unknown}: nothing reads a field of this name. ${nearest(unknown, new Set(known))}`);
  return Object.entries(fields);
}

export async function readSettings(
  options: InputOptions,
  { specs, files }: Rewards,
  extra: Partial<Needs> = {},
): Promise<ReadSettings> {
  const { root, inputFormat, families, labels, runs } = options;
  const outputs = identitiesOf(options.outputs);
  for (const file of [...files, families, labels]) if (typeof file === "string") refuseOutputAsInput(file, outputs);
  if (inputFormat !== undefined) formatNamed(inputFormat);
  if (runs !== undefined && !RUN_KINDS.includes(runs))
    throw new AuditError(`unknown --runs "${runs}". ${nearest(runs, RUN_KINDS)}`);
  if (root !== undefined && !existsSync(root))
    throw new AuditError("--root names no folder. Check the path.", { file: root });
  const ofSpecs = specs.map(needsOf);
  const questions = await questionsOf(options, specs[0]!);
  const asked = questions ? pathsAsked(questions) : [];
  const readPaths = [...ofSpecs.flatMap(({ paths }) => paths), ...asked, ...(extra.paths ?? [])];
  const fields = checkedFields(options, readPaths);
  const success = options.success ?? options.fields?.success;
  const outcomePath = success === undefined ? undefined : parseSuccessRule(success).path;
  const mappedPaths = fields.map(([, path]) => path);
  const names = [...specs.flatMap(formulaNamesOf), ...(questions ? namesAsked(questions) : [])];
  const needs: Needs = {
    paths: [...new Set([...readPaths, ...mappedPaths, ...(outcomePath === undefined ? [] : [outcomePath])])],
    checkNames: Boolean(extra.checkNames) || ofSpecs.some(({ checkNames }) => checkNames),
    words: names.filter(({ isWord }) => isWord).map(({ path }) => path),
    everything: Boolean(extra.everything),
  };
  return {
    needs,
    runs,
    questions,
    steps: stepWindow(options.steps, options.last),
    labels: labels === undefined ? undefined : await (await import("../read/labels/load.js")).loadLabels(labels, needs),
    fields: fields.filter(([name]) => name !== "success"),
    success,
    families:
      families === undefined ? undefined : await (await import("../read/documents/families.js")).loadFamilies(families),
    inputFormat,
    root,
    skipMalformed: Boolean(options.skipMalformed),
    outputs,
  };
}

/** What the inputs lead to, and a place for what must be put on disk while they are read. */
export interface Inputs {
  readonly found: readonly Source[];
  readonly scratch: Scratch;
}

/** For a command that reads twice, standard input and pipes are put on disk first. */
export function withInputs<Result>(
  options: InputOptions,
  readsTwice: boolean,
  use: (inputs: Inputs) => Promise<Result>,
): Promise<Result> {
  return withScratch(async (scratch) => {
    refuseUnknownOptions(options);
    const found = await discover(options.inputs);
    for (const [index, source] of readsTwice ? found.entries() : []) {
      if (source.isFound || source.kind === "folder" || source.size > 0) continue;
      const bytes = source.kind === "stdin" ? streamBytes(options.stdin ?? process.stdin) : fileBytes(source.path);
      found[index] = await copyOf(bytes, source, scratch()).finally(bytes.close);
    }
    return use({ found, scratch });
  });
}

/** Leaves out the file that the shell has just made for the output, and labels that lie among the logs. */
function withoutOwnFiles(found: readonly Source[], { outputs, labels }: ReadSettings): Source[] {
  const labelsFile = labels && found.length > 1 ? identityOf(labels.file) : undefined;
  const isOwn = ({ isFound, kind, size, path }: Source): boolean => {
    if (kind !== "file") return false;
    if (size === 0) return isFound && outputs.includes(identityOf(path) ?? "");
    return labelsFile !== undefined && identityOf(path) === labelsFile;
  };
  return found.filter((source) => !isOwn(source));
}

export async function readPlan(
  { found, scratch }: Inputs,
  settings: ReadSettings,
  look?: Planning["look"],
): Promise<Source[]> {
  const { steps: window } = settings;
  const sources = withoutOwnFiles(found, settings);
  const planning = { settings, scratch, look };
  if (!window) return planOf(sources, planning);
  const narrowed = async (far: Source[]): Promise<Source[]> => {
    const plan = await planOf(withChanges(sources, far), planning);
    return withChanges(plan, await outsideWindow(plan, settings, window));
  };
  const plan = await narrowed(await farFiles(sources, settings, window));
  // A file that is needed after all must be looked at with the others.
  return plan.some(({ step, format, skipped }) => step !== undefined && !format && !skipped) ? narrowed([]) : plan;
}
