import { Answers } from "../../reward/questions.js";
import { type CheckReport, MISSING_REPORT, readChecks, readReport } from "../../rollout/checks.js";
import { AuditError } from "../../rollout/errors.js";
import { type GeneratedText, type Provenance, type Rollout, wants } from "../../rollout/rollout.js";
import { runName } from "../../rollout/runs.js";
import { asId, asNumber, isAbsent, isObject, type JsonObject, numberIn, truthIn } from "../../rollout/values.js";
import { parseEmbeddedJson } from "../json-text.js";
import type { Joins } from "../labels/joins.js";
import type { ReadNotes } from "../notes.js";
import type { Source } from "../sources/source.js";
import { generatedTextOf } from "../transcript.js";
import { advantageIn, errorIn, forgetUnreadable, tokensIn, truncatedIn } from "./ending.js";
import { linkedReportReader } from "./linked-report.js";
import type { Recipe } from "./recipe.js";
import { RecordMaker } from "./record-maker.js";
import { holdsStep } from "./step-window.js";
import { outcomeIn, parseSuccessRule, type SuccessRule } from "./success-rule.js";
import { LastLabel, TaskNamer } from "./task-namer.js";

const NO_PROVENANCE: Provenance = {};

/** Turns the entries of a log into rollouts: the one place where `--success` and our fields' rules apply. */
export class Normaliser {
  private file: Source;
  private readonly recipe: Recipe;
  private readonly notes: ReadNotes;
  private readonly joins: Joins | undefined;
  private readonly maker: RecordMaker;
  private readonly rule: SuccessRule | undefined;
  private readonly answers: Answers | undefined;
  private readonly successFrom: string;
  /** The outcome still rests on the number that the format, or the converted log, took it from. */
  private readonly keepsSuccessValue: boolean;
  private readonly measuresText: boolean;
  private readonly quotesPrompt: boolean;
  /** `--field` names the text anew, so a converted log's measure of it no longer holds. */
  private readonly remapsText: boolean;
  private readonly mapsFromTask: boolean;
  private readLinked: ((link: string) => CheckReport) | undefined;
  // Sources differ in shape, and reading one for each record would slow every record down.
  private fileName: string;
  private knowsLines = true;
  private readonly namer: TaskNamer;
  private readonly family = new LastLabel();
  private readonly run = new LastLabel(runName);
  private readonly error = new LastLabel((value) => errorIn(value)!);
  private previousLine = 0;
  private nth = 0;

  constructor(file: Source, recipe: Recipe, notes: ReadNotes, joins: Joins | undefined) {
    const { format, settings, naming } = recipe;
    const { needs, fields } = settings;
    this.file = file;
    this.fileName = file.name;
    this.recipe = recipe;
    this.notes = notes;
    this.joins = joins;
    this.maker = new RecordMaker(file, recipe, notes.seenPaths);
    this.namer = new TaskNamer(settings, naming.groupsByPrompt);
    const { questions } = settings;
    // Definitions see the log's own outcome, so one that `--success` names is applied after them.
    const named = questions?.outcome === undefined ? undefined : parseSuccessRule(settings.success!);
    this.answers =
      questions && new Answers(questions, notes.seenPaths, (value) => named!.decide(value, MISSING_REPORT));
    const expression = (named ? undefined : settings.success) ?? format.successRule;
    this.rule = expression === undefined ? undefined : parseSuccessRule(expression);
    this.successFrom = settings.success ?? format.takes.success;
    this.keepsSuccessValue = this.rule === undefined || Boolean(format.scorePaths?.test(this.rule.path ?? ""));
    this.measuresText = wants(needs, "chars");
    this.quotesPrompt = needs.paths.includes("prompt");
    this.remapsText = fields.some(([name]) => ["response", "messages", "answer"].includes(name));
    this.mapsFromTask = fields.some(([, path]) => path === "task");
  }

  /** Goes on with another file, or another range of this one. */
  start(file: Source): void {
    if (file.path !== this.file.path) {
      this.maker.start(file);
      this.readLinked = undefined;
    }
    this.file = file;
    this.fileName = file.name;
    this.knowsLines = file.range === undefined;
    this.previousLine = 0;
  }

  /** Undefined for a rollout that `--steps`, `--last` or `--where` leaves out. */
  rolloutOf(logged: JsonObject, line: number): Rollout | undefined {
    const { maker, namer, rule, joins, fileName: file } = this;
    const { steps } = this.recipe.settings;
    const nth = line === this.previousLine ? this.nth + 1 : 1;
    this.nth = nth;
    this.previousLine = line;
    let entry = logged;
    const own = maker.loggedRecord(entry);
    if (this.mapsFromTask) own.task ??= namer.taskOf(own) || undefined;
    let record = maker.withOverrides(own, entry);
    const run = this.run.of(record.run);
    const step = stepIn(record.step);
    if (steps && step === undefined) this.notes.stepless++;
    if (steps && (step === undefined || !holdsStep(steps, run, step))) return undefined;
    const provenance: Provenance = isObject(record._audit) ? record._audit : NO_PROVENANCE;
    const loggedId = asId(record.id);
    const id = loggedId === "" && nth > 1 && this.knowsLines ? `${file}:${line}#${nth}` : loggedId;
    const isNamed = loggedId !== "" && provenance.unnamed !== true;
    const task = namer.taskOf(record);
    const group = namer.group.of(record.group);
    const joined = joins?.rowFor({ file, line, nth, id, isNamed, task, group, run, step });
    if (joined?.fields) {
      entry = joins!.withFields(entry, joined.fields);
      record = maker.withOverrides(joins!.withFields(own, joined.fields), entry);
    }
    if (provenance.version === 1) forgetUnreadable(record);
    const report = this.reportOf(record);
    const outcomeValue = rule?.path === undefined ? undefined : maker.lookUp(rule.path, entry, record);
    const outcome = rule ? rule.decide(outcomeValue, report) : outcomeIn(record.success, "success");
    const submitted = record.submitted === undefined || truthIn(record.submitted, "submitted") !== false;
    const keepsSuccessFrom = provenance.success_from && this.recipe.settings.success === undefined;
    const rollout: Rollout = {
      file,
      line,
      nth,
      id,
      isNamed,
      task,
      taskText: this.quotesPrompt ? namer.textOf(record, task) : undefined,
      group,
      family: joins?.familyOf(task) ?? this.family.of(record.family),
      run,
      step,
      success: submitted ? outcome : false,
      label: joins?.judges ? (joined?.success ?? null) : labelIn(provenance),
      submitted,
      successFrom: keepsSuccessFrom ? String(provenance.success_from) : this.successFrom,
      successValue: asNumber(this.keepsSuccessValue ? provenance.success_value : undefined) ?? asNumber(outcomeValue),
      loggedReward: numberIn(record.reward, "reward"),
      relogsBatches: provenance.relogs_batches === true,
      loggedAdvantage: advantageIn(record.advantage ?? provenance.advantage),
      tokens: tokensIn(record.tokens),
      truncated: truncatedIn(record.truncated),
      error: record.error === undefined ? undefined : this.error.of(record.error),
      text: this.measuresText ? this.textOf(record, provenance) : undefined,
      report,
      record,
    };
    this.recipe.prepareForComponents(record, rollout);
    return this.answers ? this.answers.apply(rollout) : rollout;
  }

  private textOf(record: JsonObject, { text }: Provenance): GeneratedText | undefined {
    if (!isObject(text) || this.remapsText) return generatedTextOf(record);
    const { chars, hash, blank, matches_answer } = text;
    return {
      chars: Number(chars),
      hash: Number(hash),
      isBlank: blank === true,
      matchesAnswer: matches_answer ?? undefined,
    };
  }

  private reportOf({ ctrf, checks }: JsonObject): CheckReport {
    if (isAbsent(ctrf) || ctrf === "") {
      return isAbsent(checks) || checks === "" ? MISSING_REPORT : readChecks(parseEmbeddedJson(checks), undefined);
    }
    if (typeof ctrf !== "string") return readReport(ctrf);
    const { settings, context } = this.recipe;
    if (/^\s*[[{]/.test(ctrf)) return readReport(parseEmbeddedJson(ctrf, context.reportSelection));
    this.readLinked ??= linkedReportReader(this.file, settings, context.reportSelection);
    return this.readLinked(ctrf);
  }
}

function labelIn({ label }: Provenance): boolean | null | undefined {
  return label === undefined ? undefined : truthIn(label, "_audit.label");
}

function stepIn(value: unknown): number | undefined {
  const step = numberIn(value, "step");
  if (step === undefined || Number.isFinite(step)) return step;
  if (Number.isNaN(step)) return undefined;
  throw new AuditError(`step is ${step}. Write the number of the training step.`);
}
