import type { GateReport, Rule, Verdict } from "../../audit/gate/rule.js";
import { counted } from "../../rollout/wording.js";
import { ON_PAGE, outOf } from "../grids.js";
import { ruleGrid, ruleName, ruleValue, ruleVerdict } from "../rules.js";
import { gateHeadline, gateReasons, isCleanPass } from "../verdict.js";
import { badge, card, commandBlock, disclosure, prose, section, type Tone } from "./blocks.js";
import { html, type Markup, note } from "./markup.js";
import { sourceFacts } from "./overview.js";
import { page } from "./page.js";
import { reportBody } from "./score.js";
import { table } from "./table.js";

const TONES: Record<Verdict, Tone> = { pass: "good", fail: "bad", inconclusive: "doubt" };
const MOST_REASONS = 6;
const MOST_RULES = 40;

function ruleBlock(rule: Rule, report: GateReport): Markup {
  const tone = TONES[rule.verdict];
  const value = ruleValue(rule);
  return html`<div class="finding ${tone}">
    <p>${badge(tone, ruleVerdict(rule, report))} <code>${ruleName(rule)}</code>
    ${value && html`· value&nbsp;<b>${value}</b>`}</p>
    ${rule.message && html`<p>${prose(rule.message)}</p>`}${commandBlock(rule.next)}
  </div>`;
}

export function gateHtml(report: GateReport): string {
  const { verdict, rules } = report.gate;
  const open = rules.filter((rule) => rule.verdict !== "pass");
  const gravest = open.toSorted((a, b) => Number(b.verdict === "fail") - Number(a.verdict === "fail"));
  const reasons = gateReasons(report);
  const lead = {
    tone: verdict === "pass" && !isCleanPass(report) ? "doubt" : TONES[verdict],
    label: verdict,
    headline: gateHeadline(report),
    below: [
      reasons.slice(0, MOST_REASONS).map((reason) => html`<p class="advice">${prose(reason)}</p>`),
      reasons.length > MOST_REASONS &&
        disclosure(
          counted(reasons.length - MOST_REASONS, "more reason"),
          reasons.slice(MOST_REASONS, MOST_RULES).map((reason) => note(prose(reason))),
        ),
      sourceFacts([report]),
    ],
  } as const;
  const grid = ruleGrid(report);
  const audit = section("The audit", [
    html`<p>${prose(report.conclusion)}</p>`,
    reportBody(report, verdict === "pass"),
  ]);
  return page(lead, [
    section("Rules", [
      gravest.slice(0, MOST_RULES).map((rule) => ruleBlock(rule, report)),
      card(
        "Every rule",
        "",
        table(
          outOf({ ...grid, rows: grid.rows.slice(0, ON_PAGE.rows) }, grid.rows.length, "first", "--format json"),
          25,
        ),
      ),
    ]),
    html`<div class="${verdict}">${audit}</div>`,
  ]);
}
