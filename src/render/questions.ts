import type { FindingCode } from "../audit/findings/code.js";
import type { Topic } from "../audit/findings/finding.js";
import { briefOf, FINDINGS, topicOf } from "../audit/findings/index.js";
import { hasCourse } from "../audit/findings/needs.js";
import type { Report, Trend } from "../audit/report.js";
import { TASK_STATUSES } from "../audit/tasks/task-report.js";
import { counted, integer, percent } from "../rollout/wording.js";
import { behaviourAnswer } from "./behaviours.js";
import { hasOutcome } from "./figures.js";
import { movesOf } from "./trends.js";

/** `open`: the log cannot answer, and the answer says what would. `plain`: a description, neither good nor bad. */
export type Standing = "error" | "warning" | "open" | "plain" | "good";

export interface Answer {
  readonly topic: Topic;
  readonly question: string;
  readonly standing: Standing;
  /** The weightiest first, so that a narrow screen can drop the last. */
  readonly parts: string[];
}

export const QUESTIONS: Record<Topic, string> = {
  grading: "Is the grading sane?",
  teaching: "What does the reward teach?",
  behaviour: "What is the policy doing?",
  course: "When did the run go wrong?",
  tasks: "Which tasks need work?",
  truth: "Does reward follow success?",
};

/** What the figures say, if no finding speaks. */
type Reading = [standing: Standing, ...parts: string[]];

const WEAKEST_PUSH = 0.1;
const MOST_PUSHES = 4;

/** A topic's findings that are only information, in a few words each. */
function notesOn(topic: Topic, { findings, metrics }: Report, isWanted: (code: FindingCode) => boolean): string[] {
  return findings.flatMap(({ code, severity }) =>
    severity === "info" && topicOf(code) === topic && isWanted(code) ? (briefOf(code, metrics) ?? []) : [],
  );
}

function grading(report: Report): Reading {
  const { metrics, findings } = report;
  if (findings.some(({ code }) => code === "shortcut")) return ["open", "in doubt: the shortcut may fool it"];
  const notes = notesOn("grading", report, (code) => code !== "logged_mismatches");
  if (notes.length > 0) return ["plain", ...notes];
  return metrics.empty_responses === null
    ? ["plain", "no fault found; log the replies to test more"]
    : ["good", "no fault found"];
}

function teaching({ metrics, selection, components }: Report): Reading {
  if (!metrics.groups) return ["open", "needs groups of 2 or more: --field group=PATH"];
  if (metrics.flat_groups === metrics.groups) return ["plain", "nothing: no group's rewards differ"];
  if (selection.length === 0) return ["open", "needs terms, replies or an outcome in the log"];
  const ofSuccess = selection.find(({ kind }) => kind === "outcome")?.correlation;
  const soleTerm = components.length === 1 ? components[0]!.name : undefined;
  // A term that is the outcome under another name, or is the whole reward, says nothing new.
  const pushes = selection
    .filter(({ name, kind, correlation }) => kind === "outcome" || (correlation !== ofSuccess && name !== soleTerm))
    .map(({ name, correlation }) => ({ name, push: correlation ?? 0 }))
    .filter(({ push }) => Math.abs(push) >= WEAKEST_PUSH)
    .sort((a, b) => Math.abs(b.push) - Math.abs(a.push))
    .slice(0, MOST_PUSHES)
    .map(({ name, push }) => `${push > 0 ? "more" : "less"} ${name} (${push.toFixed(2)})`);
  return ["plain", ...(pushes.length > 0 ? pushes : ["nothing that the log measures"])];
}

/** Without an outcome, a reward that is being hacked looks like one that is being learnt. */
function unjudgedCourse(trends: Trend[]): Reading {
  const [move] = trends.length === 1 ? movesOf(trends[0]!) : [];
  if (!move || move.before.toFixed(1) === move.after.toFixed(1)) return ["open", "needs --success to show a hack"];
  const moved = `${move.name} ${move.before.toFixed(2)} → ${move.after.toFixed(2)}`;
  return ["open", `${moved}; needs --success to judge`];
}

function course(report: Report): Reading {
  const { trends, steps } = report;
  if (trends.length === 0) return ["open", "needs steps: --field step=PATH"];
  if (!hasCourse(report))
    return ["open", `needs more than ${counted(Math.max(...trends.map(({ points }) => points.length)), "step")}`];
  // A fooled outcome rises with the reward, so the figures alone would call the run sound.
  const shortcut = report.findings.find(({ code }) => code === "shortcut");
  if (shortcut) return ["plain", `perhaps at step ${shortcut.onset}, with the shortcut`];
  if (!hasOutcome(report)) return unjudgedCourse(trends);
  const span = trends.length > 1 ? counted(trends.length, "run") : counted(steps.length, "step");
  return ["good", `no turn for the worse in ${span}`];
}

function tasks(report: Report): Reading {
  if (!report.task_summary) return ["open", "needs tasks: --field task=PATH"];
  const { counts, total } = report.task_summary;
  const parts = TASK_STATUSES.filter((status) => status !== "ok" && counts[status] > 0).map(
    (status, at) => `${integer(counts[status])}${at === 0 ? ` of ${integer(total)}` : ""} ${status.replace("_", " ")}`,
  );
  if (parts.length > 0)
    return ["plain", ...parts, ...(report.labels && report.input.unknown_outcome > 0 ? ["by the labels alone"] : [])];
  return hasOutcome(report) ? ["plain", `none of ${integer(total)} stands out`] : ["open", "needs an outcome"];
}

function truth(report: Report): Reading {
  const { metrics, success_candidates: candidates } = report;
  if (!hasOutcome(report)) return ["open", `needs --success ${candidates?.[0]?.path ?? "PATH"}`, "or --labels FILE"];
  if (!metrics.pairs) return ["open", "needs a success and a failure in one group"];
  if (metrics.inversions || metrics.ties) return ["plain"];
  const caveats = notesOn("truth", report, (code) => FINDINGS[code].caveat !== undefined);
  if (caveats.length > 0) return ["open", ...caveats];
  if (report.findings.some(({ code }) => code === "reward_outcome_divergence"))
    return ["plain", "within groups, yes; over the steps, no"];
  if (report.spec.success_always_leads) return ["plain", "yes, as this spec would on any log"];
  const share = metrics.signal_to_failures;
  return [
    "good",
    `success leads in ${metrics.pairs > 1 ? "all " : ""}${counted(metrics.pairs, "pair")}`,
    ...(share ? [`failures get ${percent(share)} of the push`] : []),
  ];
}

const READINGS: Record<Topic, (report: Report) => Reading> = {
  grading,
  teaching,
  behaviour: behaviourAnswer,
  course,
  tasks,
  truth,
};

function answerTo(topic: Topic, report: Report): Answer {
  const [standing, ...read] = READINGS[topic](report);
  const found = report.findings.filter(({ code, severity }) => severity !== "info" && topicOf(code) === topic);
  const briefs = found.flatMap((finding) => {
    const brief = briefOf(finding.code, report.metrics, finding);
    return brief === undefined ? [] : finding.run && report.trends.length > 1 ? `${finding.run} at ${brief}` : brief;
  });
  const runs = new Set(found.flatMap(({ run }) => run ?? [])).size;
  if (runs > 1) briefs.unshift(`in ${integer(runs)} of ${counted(report.trends.length, "run")}`);
  // Under a finding, only descriptions stay: good news would contradict it.
  const kept =
    briefs.length === 0 || topic === "teaching" || topic === "behaviour" || (standing === "open" && topic === "truth")
      ? read
      : [];
  const isInDoubt = report.findings.some(
    ({ code, severity }) => severity !== "info" && (topicOf(code) === undefined || FINDINGS[code].leadsConclusion),
  );
  const unchallenged = standing === "good" && isInDoubt ? "plain" : standing;
  const isOpen = standing === "open" && briefs.length === 0;
  return {
    topic,
    question: QUESTIONS[topic],
    standing: found[0] && !isOpen ? (found[0].severity as Standing) : unchallenged,
    parts: [...briefs, ...kept],
  };
}

/** Every question, those with the gravest findings first, so that no good news stands above a warning. */
export function answersOf(report: Report): Answer[] {
  const troubled = report.findings.flatMap(({ code, severity }) => (severity === "info" ? [] : (topicOf(code) ?? [])));
  return [...new Set([...troubled, ...(Object.keys(QUESTIONS) as Topic[])])].map((topic) => answerTo(topic, report));
}
