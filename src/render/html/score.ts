import type { Topic } from "../../audit/findings/finding.js";
import { topicOf } from "../../audit/findings/index.js";
import type { Report } from "../../audit/report.js";
import { hasOutcome } from "../figures.js";
import { ON_PAGE } from "../grids.js";
import { QUESTIONS } from "../questions.js";
import { BEST_OF_N, stepTables, type TitledGrid, tablesOf } from "../tables.js";
import { behaviourSection } from "./behaviours.js";
import { abreast, prose, section } from "./blocks.js";
import { bestOfNCard } from "./charts/best-of-n.js";
import { courseCards, definedCards } from "./charts/course.js";
import { distributionCard } from "./charts/distribution.js";
import { findingBlocks, standingOf } from "./findings.js";
import { groupCard } from "./groups.js";
import { labelCard } from "./labels.js";
import { type Content, html } from "./markup.js";
import { advice, answerList, sourceFacts, tiles } from "./overview.js";
import { page } from "./page.js";
import { foldedTable, tableCard } from "./table.js";

const cardOf = (table: TitledGrid): Content => tableCard(table.title, table);
const folded = (table: TitledGrid): Content => foldedTable(table.title, table);

/** The charts and tables of each question. */
function evidenceOf(report: Report, tables: TitledGrid[]): Record<Topic, Content[]> {
  const on = (topic: Topic): TitledGrid[] => tables.filter((table) => table.topic === topic);
  const distribution = distributionCard([report]);
  const bestOfN = tables.find(({ title }) => title === BEST_OF_N);
  const courses = courseCards(report, ON_PAGE.runs);
  return {
    grading: [],
    behaviour: [behaviourSection(report)],
    teaching: [abreast(...on("teaching").map(cardOf), !hasOutcome(report) && distribution)],
    course: [
      ...courses,
      ...(courses.length > 0 || report.by === "step" ? stepTables(report, ON_PAGE) : []).map(folded),
    ],
    tasks: on("tasks").map(cardOf),
    truth: [
      abreast(hasOutcome(report) && distribution, bestOfN && bestOfNCard(report, bestOfN)),
      ...on("truth")
        .filter((table) => table !== bestOfN)
        .map(cardOf),
      groupCard(report),
    ],
  };
}

/** A section for each question that has something to show, that of the gravest finding first. */
export function reportBody(report: Report, isPassed = false): Content {
  const tables = tablesOf(report, ON_PAGE);
  const evidence = evidenceOf(report, tables);
  const serious = report.findings.filter(({ severity }) => severity !== "info");
  const topics = new Set([
    ...serious.map(({ code }) => topicOf(code)),
    ...(Object.keys(QUESTIONS) as Topic[]),
    undefined,
  ]);
  const sections = [...topics].map((topic) => {
    const findings = report.findings.filter(({ code }) => topicOf(code) === topic);
    const shown = topic ? evidence[topic].filter(Boolean) : [];
    if (findings.length + shown.length === 0) return undefined;
    return section(topic ? QUESTIONS[topic] : "About the log and the spec", [findingBlocks(findings, report), shown]);
  });
  const general = tables.filter(({ topic }) => topic === undefined);
  return [
    answerList(report),
    tiles(report, isPassed),
    labelCard(report),
    definedCards(report, ON_PAGE.runs),
    general.filter(({ isAsked }) => isAsked).map((table) => tableCard(table.title, table, 25)),
    sections,
    section("The numbers", general.filter(({ isAsked }) => !isAsked).map(folded)),
  ];
}

export function scoreHtml(report: Report): string {
  const lead = report.findings.find(({ severity }) => severity !== "info");
  const [outcome] = lead?.code === "no_outcome" ? [] : (report.success_candidates ?? []);
  const unlock = outcome
    ? ` If \`${outcome.path}\` is the outcome, audit again with \`--success ${outcome.path}\`.`
    : "";
  // A conclusion can open with a lesser finding than the gravest. Each then stands above its own advice.
  const opening =
    lead && report.findings.find((other) => other !== lead && report.conclusion.startsWith(`${other.title} `));
  const below = [
    opening && [
      advice(opening.advice),
      html`<p class="advice"><b>${prose(report.conclusion.slice(opening.title.length))}</b></p>`,
    ],
    advice(lead && lead.advice + unlock),
    sourceFacts([report]),
  ];
  return page({ ...standingOf(report), headline: opening?.title ?? report.conclusion, below }, reportBody(report));
}
