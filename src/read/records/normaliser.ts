import { Answers } from "../../reward/questions.js";
import { MISSING_REPORT } from "../../rollout/checks.js";
import { type Provenance, type Rollout, wants } from "../../rollout/rollout.js";
import { runName } from "../../rollout/runs.js";
import { stepIn } from "../../rollout/steps.js";
import { asId, asNumber, isObject, type JsonObject, type Mutable, numberIn, truthIn } from "../../rollout/values.js";
import type { Joins } from "../labels/joins.js";
import type { ReadNotes } from "../notes.js";
import type { Source } from "../sources/source.js";
import { DerivedFields } from "./derived.js";
import { advantageIn, errorIn, forgetUnreadable, tokensIn, truncationOf } from "./ending.js";
import type { Recipe } from "./recipe.js";
import { RecordMaker } from "./record-maker.js";
import { ReportReader } from "./report-reader.js";
import { holdsStep } from "./step-window.js";
import { outcomeIn, parseSuccessRule, type SuccessRule } from "./success-rule.js";
import { LastLabel, TaskNamer } from "./task-namer.js";

/** A rollout while its fields are read. */
type Draft = Mutable<Rollout>;

const NO_PROVENANCE: Provenance = {};
/** Components see these as the audit takes them, whatever shape the log gave them. */
const NAMING_FIELDS = ["id", "task", "run", "family"];

function provenanceOf({ _audit }: JsonObject): Provenance {
  return isObject(_audit) ? _audit : NO_PROVENANCE;
}

/** Turns the entries of a log into rollouts: the one place where `--success` and our fields' rules apply. */
export class Normaliser {
  private readonly recipe: Recipe;
  private readonly notes: ReadNotes;
  private readonly joins: Joins | undefined;
  private readonly maker: RecordMaker;
  private readonly derived: DerivedFields;
  private readonly reports: ReportReader;
  private readonly rule: SuccessRule | undefined;
  private readonly answers: Answers | undefined;
  private readonly successFrom: string;
  /** The outcome still rests on the number that the format, or the converted log, took it from. */
  private readonly keepsSuccessValue: boolean;
  private readonly quotesPrompt: boolean;
  private readonly showsNames: boolean;
  private readonly showsChecks: boolean;
  private readonly mapsFromTask: boolean;
  private readonly namer: TaskNamer;
  private readonly family = new LastLabel();
  private readonly run = new LastLabel(runName);
  private readonly error = new LastLabel((value) => errorIn(value)!);
  private path: string;
  private file: string;
  private knowsLines = true;
  private previousLine = 0;
  private nth = 0;

  constructor(file: Source, recipe: Recipe, notes: ReadNotes, joins: Joins | undefined) {
    const { format, settings } = recipe;
    const { needs, fields, questions } = settings;
    this.path = file.path;
    this.file = file.name;
    this.recipe = recipe;
    this.notes = notes;
    this.joins = joins;
    this.maker = new RecordMaker(file, recipe, notes.seenPaths);
    this.derived = new DerivedFields(settings, recipe.aliases !== undefined);
    this.reports = new ReportReader(file, settings, recipe.context.reportSelection);
    this.namer = new TaskNamer(settings);
    // Definitions see the log's own outcome, so one that `--success` names is applied after them.
    const named = questions?.outcome === undefined ? undefined : parseSuccessRule(settings.success!);
    this.answers =
      questions && new Answers(questions, notes.seenPaths, (value) => named!.decide(value, MISSING_REPORT));
    const expression = (named ? undefined : settings.success) ?? format.successRule;
    this.rule = expression === undefined ? undefined : parseSuccessRule(expression);
    this.successFrom = settings.success ?? format.takes.success;
    this.keepsSuccessValue = this.rule === undefined || Boolean(format.scorePaths?.test(this.rule.path ?? ""));
    this.quotesPrompt = needs.paths.includes("prompt");
    this.showsNames = NAMING_FIELDS.some((field) => wants(needs, field));
    this.showsChecks = wants(needs, "checks");
    this.mapsFromTask = fields.some(([, path]) => path === "task");
  }

  /** Goes on with another file, or another range of this one. */
  start(file: Source): void {
    if (file.path !== this.path) {
      this.maker.start(file);
      this.reports.start(file);
    }
    this.path = file.path;
    this.file = file.name;
    this.knowsLines = file.range === undefined;
    this.previousLine = 0;
  }

  /** Undefined for a rollout that `--steps`, `--last` or `--where` leaves out. */
  rolloutOf(entry: JsonObject, line: number): Rollout | undefined {
    const rollout = this.draftOf(this.recordOf(entry), line);
    if (this.recipe.settings.steps && !this.isInSteps(rollout)) return undefined;
    const labelled = this.joins?.apply(rollout, entry, this.notes.seenPaths);
    const { record } = rollout;
    const provenance = provenanceOf(record);
    if (provenance.version === 1) forgetUnreadable(record);
    rollout.text = this.derived.complete(record, provenance.text);
    this.readResult(rollout, labelled ?? entry, provenance);
    this.readEnding(rollout, provenance);
    if (this.quotesPrompt) rollout.taskText = this.namer.textOf(record, rollout.task);
    if (this.showsNames) showNames(rollout);
    return this.answers ? this.answers.apply(rollout) : rollout;
  }

  private recordOf(entry: JsonObject): JsonObject {
    const record = this.maker.loggedRecord(entry);
    if (this.recipe.settings.fields.length === 0) return record;
    if (this.mapsFromTask) record.task ??= this.namer.taskOf(record) || undefined;
    return this.maker.withOverrides(record, entry);
  }

  /** Knows only what names the rollout, which is what labels and `--steps` go by. */
  private draftOf(record: JsonObject, line: number): Draft {
    const { file, namer } = this;
    const nth = line === this.previousLine ? this.nth + 1 : 1;
    this.nth = nth;
    this.previousLine = line;
    const id = asId(record.id);
    return {
      file,
      line,
      nth,
      id: id === "" && nth > 1 && this.knowsLines ? `${file}:${line}#${nth}` : id,
      isNamed: id !== "" && provenanceOf(record).unnamed !== true,
      task: namer.taskOf(record),
      taskText: undefined,
      group: namer.group.of(record.group),
      family: this.family.of(record.family),
      run: this.run.of(record.run),
      step: record.step === undefined ? undefined : stepIn(record.step),
      success: null,
      label: undefined,
      submitted: true,
      successFrom: this.successFrom,
      successValue: undefined,
      loggedReward: undefined,
      relogsBatches: false,
      loggedAdvantage: undefined,
      tokens: undefined,
      truncated: undefined,
      error: undefined,
      text: undefined,
      report: MISSING_REPORT,
      record,
    };
  }

  private isInSteps({ run, step }: Rollout): boolean {
    if (step === undefined) this.notes.stepless++;
    return step !== undefined && holdsStep(this.recipe.settings.steps!, run, step);
  }

  private readResult(rollout: Draft, entry: JsonObject, provenance: Provenance): void {
    const { rule } = this;
    const { record } = rollout;
    if (record.ctrf !== undefined || record.checks !== undefined) rollout.report = this.reports.reportOf(record);
    const value = rule?.path === undefined ? undefined : this.maker.lookUp(rule.path, entry, record);
    const outcome = rule ? rule.decide(value, rollout.report) : outcomeIn(record.success, "success");
    if (record.submitted !== undefined) rollout.submitted = truthIn(record.submitted, "submitted") !== false;
    record.success = rollout.success = rollout.submitted && outcome;
    if (value !== undefined) rollout.successValue = asNumber(value);
    rollout.loggedReward = numberIn(record.reward, "reward");
    if (this.showsChecks) record.checks = rollout.report.tests.length > 0 ? rollout.report.tests : undefined;
    if (provenance !== NO_PROVENANCE) this.readProvenance(rollout, provenance);
  }

  private readProvenance(rollout: Draft, { label, success_from, success_value, relogs_batches }: Provenance): void {
    if (label !== undefined && rollout.label === undefined) rollout.label = truthIn(label, "_audit.label");
    if (success_from && this.recipe.settings.success === undefined) rollout.successFrom = String(success_from);
    if (this.keepsSuccessValue) rollout.successValue = asNumber(success_value) ?? rollout.successValue;
    rollout.relogsBatches = relogs_batches === true;
  }

  private readEnding(rollout: Draft, provenance: Provenance): void {
    const { record, text } = rollout;
    const advantage = record.advantage ?? provenance.advantage;
    if (advantage !== undefined) {
      rollout.loggedAdvantage = advantageIn(advantage);
      record.advantage = rollout.loggedAdvantage ?? record.advantage;
    }
    if (record.tokens !== undefined) rollout.tokens = tokensIn(record.tokens);
    if (record.truncated !== undefined || text?.endsOnOpenCall !== undefined)
      record.truncated = rollout.truncated = truncationOf(rollout);
    if (record.error !== undefined) rollout.error = this.error.of(record.error);
  }
}

function showNames({ record, id, file, line, task, run, family }: Rollout): void {
  record.id = id || `${file}:${line}`;
  record.task ??= task || undefined;
  if (typeof record.run === "string") record.run = run;
  record.family = family || undefined;
}
