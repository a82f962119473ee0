import { extname, normalize } from "node:path";
import { describeLeftOut } from "../audit/findings/left-out.js";
import { NAME_ONLY_LOGS } from "../audit/findings/stray-files.js";
import { formatsRead } from "../read/formats/index.js";
import type { ReadNotes } from "../read/notes.js";
import { parseSuccessRule } from "../read/records/success-rule.js";
import type { ReadSettings } from "../read/settings.js";
import { unknownNameProblem } from "../reward/formula/unknown-names.js";
import { contractsOf, fieldsWanted } from "../reward/needs.js";
import { SEEN_POTENTIAL, seenGlob } from "../reward/progress.js";
import { namesAsked } from "../reward/questions.js";
import { turnPathsOf } from "../reward/scorer.js";
import { formulaNamesOf, specUses } from "../reward/spec.js";
import { AuditError, placeName } from "../rollout/errors.js";
import { ROLLOUT_FIELDS } from "../rollout/rollout.js";
import { counted, didYouMean, listed, nearest, quoted } from "../rollout/wording.js";
import type { Run } from "../run/run.js";
import type { InputOptions } from "./options.js";
import { settleReading } from "./settle.js";

/** Follows the complaint, which ends in a space, with the paths that the records do have. */
function notInRecords(complaint: string, { foundPaths }: ReadNotes, options: InputOptions): AuditError {
  const byDepth = [...foundPaths].sort().sort((a, b) => a.split(".").length - b.split(".").length);
  const found = byDepth.length === 0 ? "No field could be read." : `The records have: ${listed(byDepth, 60)}.`;
  return new AuditError(complaint + found, inputPlace(options));
}

function inputPlace({ inputs }: InputOptions): { file: string } {
  const names = inputs.map((input) => (input === "-" ? "stdin" : input));
  return { file: listed(names, 3) };
}

/** A shell makes an input of all that `run/*` matches. One unlike the others that fails at its start may be no log. */
export function withStrayFileAdvice(error: unknown, { inputs }: InputOptions): unknown {
  if (!(error instanceof AuditError) || !error.place || (error.place.line ?? 1) > 1) return error;
  const { file } = error.place;
  const isNamed = inputs.some((input) => normalize(input) === file);
  const isOdd = inputs.some((input) => extname(input) !== extname(file) || extname(file) === ".json");
  return isNamed && isOdd && inputs.length > 1
    ? new AuditError(`${error.problem} ${NAME_ONLY_LOGS}`, error.place)
    : error;
}

export function warnOfStrays({ onWarning }: InputOptions, strays: string | undefined): void {
  if (strays !== undefined) onWarning?.(`${strays} ${NAME_ONLY_LOGS}`);
}

function verifyQuestions(options: InputOptions, { questions }: ReadSettings, notes: ReadNotes, records: number): void {
  // Without a record there is another complaint to make.
  if (!questions || notes.foundPaths.size === 0) return;
  const found = [...notes.foundPaths, ...questions.definitions.map(({ name }) => name)];
  const reader = [questions.definitions.length > 0 && "--define", questions.where && "--where"].filter(Boolean);
  const unknownName = unknownNameProblem(namesAsked(questions), notes.seenPaths, found, reader.join(" or "));
  if (unknownName) throw notInRecords(`${unknownName} `, notes, options);
  if (records === 0 && questions.where)
    throw new AuditError(`--where ${quoted(options.where)} holds for no rollout. Widen it.`, inputPlace(options));
}

/** Refuses an input without rollouts and a path that no record has, and warns of lines left out. */
export function verifyReading(options: InputOptions, settings: ReadSettings, notes: ReadNotes, records: number): void {
  settleReading(options, settings, notes, records);
  verifyQuestions(options, settings, notes, records);
  const [first] = notes.leftOut;
  if (records === 0) {
    const causes = [
      notes.malformed > 0 && counted(notes.malformed, "malformed line"),
      notes.passedOver > 0 && `${counted(notes.passedOver, "file")} passed over`,
      notes.sideFiles > 0 && counted(notes.sideFiles, "side file"),
    ].filter(Boolean);
    const why = causes.length === 0 ? "" : ` (${causes.join(", ")}${first ? `; ${first.file}: ${first.reason}` : ""})`;
    throw new AuditError(`no rollouts${why}. Give the log itself, or a folder that holds it.`, inputPlace(options));
  }
  const outcomePath =
    settings.success === undefined || settings.questions?.outcome ? undefined : parseSuccessRule(settings.success).path;
  const paths = [...settings.fields.map(([name, path]) => [`--field ${name}`, path]), ["--success", outcomePath]];
  for (const [flag, path] of paths) {
    if (path === undefined || notes.seenPaths.has(path)) continue;
    const guess = didYouMean(path, notes.foundPaths);
    throw notInRecords(`no record has the path "${path}" that ${flag} names. ${guess}`, notes, options);
  }
  const line = notes.leftOut.find(({ kind }) => kind === "malformed" || kind === "torn");
  if (notes.malformed > 0) {
    const example = line
      ? `, first ${placeName(line)} (${line.kind === "torn" ? "a torn last line" : line.reason})`
      : "";
    options.onWarning?.(`${counted(notes.malformed, "malformed line")} left out${example}.`);
  }
  if (notes.summaryRows > 0) {
    const rows = counted(notes.summaryRows, "row");
    options.onWarning?.(`${rows} of totals or averages left out${describeLeftOut(notes, ["summary"])}.`);
  }
}

/** Refuses a `--by` path at which no record has a value. */
export function verifyField({ columns, notes }: Run, path: string, options: InputOptions): void {
  if (columns.field.exists) return;
  const others = [...notes.foundPaths, "run", "task", "family", "step"].filter((other) => other !== path);
  const nested = others.find((other) => other.endsWith(`.${path}`));
  const guess = nested ? `Did you mean "${nested}"? ` : didYouMean(path, others);
  throw notInRecords(`no record has a value at the path "${path}" that --by names. ${guess}`, notes, options);
}

function adviceFor(run: Run): string {
  const { notes, spec, columns } = run;
  if (spec.components.every(({ weight }) => weight === 0))
    return "Every component has weight 0, so it is only a metric. Give one a weight.";
  const reason = columns.unscored.at(0);
  if (reason === "not finite")
    return `A value is no finite number, or is divided by 0, as at ${placeName(run.placeOf(0))}.`;
  if (reason === "unknown outcome" && notes.files.has("ctrf") && notes.files.size === 1)
    return `The CTRF report ${run.placeOf(0).file} is cut short or is not valid JSON. Write it again.`;
  if (reason === "unknown outcome")
    return "No outcome is known: name it with --success, or see the candidates with --spec logged.";
  if (columns.report.at(0) !== "missing") return "This log has checks: try --spec pass_fraction or spr.";
  const [ofTool] = formatsRead(notes.files).flatMap(({ advice }) => advice?.unscorable ?? []);
  if (ofTool) return ofTool;
  return notes.files.has("native")
    ? "If this is an unknown format, map its fields with --field and --success."
    : "Choose a spec that reads what this log has.";
}

function verifySpecInputs(run: Run, options: InputOptions, allowsNoScore: boolean): void {
  const { spec, seen } = run;
  const refuse = (problem: string, remedy: string): never => {
    throw notInRecords(`${problem} ${remedy} `, run.notes, options);
  };
  const unknownName = unknownNameProblem(formulaNamesOf(spec), seen, run.notes.foundPaths);
  // What one rollout of a batch is paid must not depend on the fields of the others.
  if (unknownName && allowsNoScore && run.rollouts.some((row) => run.isScored(row))) options.onWarning?.(unknownName);
  else if (unknownName) throw notInRecords(`${unknownName} `, run.notes, options);
  for (const { name, checks, place } of contractsOf(spec).flat()) {
    const glob = checks.find(
      (pattern) => seen.has(seenGlob(pattern, "tried")) && !seen.has(seenGlob(pattern, "matched")),
    );
    if (glob)
      throw new AuditError(
        `the glob "${glob}" of the node "${name}" matches no check in the input. \`reward-audit checks\` lists their names.`,
        place,
      );
  }
  if (specUses(spec, "potentials") && !seen.has(SEEN_POTENTIAL)) {
    const remedy =
      contractsOf(spec).length > 0
        ? "Log the nodes' scores, or give them `checks` in a contract that covers these tasks."
        : "Give a contract with --contract FILE.";
    refuse(
      `the spec "${spec.name}" needs a potential on each turn, or a contract and the scores or checks of its nodes.`,
      remedy,
    );
  }
  const turnPaths = turnPathsOf(spec);
  if (turnPaths.length > 0 && !turnPaths.some((path) => seen.has(path))) {
    refuse(
      `no turn has a field that the spec "${spec.name}" reads: ${listed(turnPaths, 30)}.`,
      "Choose the spec of this environment.",
    );
  }
  if (!run.rollouts.some((row) => run.isScored(row))) {
    const wanted = fieldsWanted(spec).filter(
      (path) => !/^(rewards|metrics)\./.test(path) || spec.weightedTerms.size === 0,
    );
    const problem = `the spec "${spec.name}" can score no rollout. It reads: ${listed(wanted, 30)}.`;
    if (allowsNoScore) options.onWarning?.(problem);
    else refuse(problem, adviceFor(run));
  }
}

/** A spec pointed at the wrong logs is an error, never a column of zeros. */
export function verifyScores(runs: readonly Run[], options: InputOptions, allowsNoScore = false): void {
  const terms = new Set(runs.flatMap((run) => run.terms.map(({ name }) => name)));
  const metrics = [...runs[0]!.notes.foundPaths]
    .filter((path) => !ROLLOUT_FIELDS.includes(path.replace(/^turns\..*/, "turns")))
    .map((path) => path.replace(/^(metrics|rewards)\./, ""));
  const howToReweight = (): string =>
    runs[0]!.columns.hasLoggedTerms.exists
      ? "reweight its parts under --spec rubric"
      : "recover its parts with `spec fit`, and reweight that spec";
  for (const { spec } of runs) {
    for (const [name, place] of spec.weightedTerms) {
      if (terms.has(name) || spec.components.some((owner) => terms.has(`${owner.name}.${name}`))) continue;
      const isShadowed = spec.components.some(({ reads }) => reads.includes("reward")) && terms.has("reward");
      const advice = isShadowed
        ? `The logged total has no terms: ${howToReweight()}.`
        : nearest(name, new Set([...terms, ...metrics.filter((metric) => metric !== name)]));
      throw new AuditError(
        `a weight is given for "${name}", and no component, logged reward or metric has that name. ${advice}`,
        place,
      );
    }
  }
  for (const run of runs) verifySpecInputs(run, options, allowsNoScore);
}
