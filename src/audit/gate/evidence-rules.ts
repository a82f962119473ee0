// A pass rests on evidence. Each rule here is inconclusive where the log has too little.
import { TOLERANCE } from "../../rollout/values.js";
import { counted, percent, plain } from "../../rollout/wording.js";
import type { FindingCode } from "../findings/code.js";
import { FINDING_CODES, FINDINGS } from "../findings/index.js";
import { isPaidAlike } from "../findings/needs.js";
import { unauditedOf } from "../unaudited.js";
import { findingOf } from "./limits.js";
import { explained, type Gate, type GatePolicy, plainRule, type Rule, type Subject } from "./rule.js";

const FEWEST_FOR_HEALTH = 10;

function lacking(metric: string, title: string, advice: string, next?: string): Rule {
  return { ...plainRule(metric, "evidence", "inconclusive"), ...explained({ title, advice, next }) };
}

/** What the log lacks to test a finding; undefined if it can. */
function unmetNeed({ report, run }: Subject, code: FindingCode): string | undefined {
  return findingOf(report, code) ? undefined : FINDINGS[code].needs.find(({ isMet }) => !isMet(report, run))?.what;
}

/** Which of the health checks, and of the codes of `--fail-on`, this log could test. */
export function coverageOf(subject: Subject, { defaultLimits, failOn }: GatePolicy): Pick<Gate, "tested" | "untested"> {
  const isAsked = (code: FindingCode): boolean => {
    const { gate, leadsConclusion } = FINDINGS[code];
    return failOn.includes(code) || (defaultLimits && (gate?.verdict === "fail" || leadsConclusion === true));
  };
  const all = FINDING_CODES.filter(isAsked).map((code) => ({ code, needs: unmetNeed(subject, code) }));
  return {
    tested: all.flatMap(({ code, needs }) => (needs === undefined ? code : [])),
    untested: all.flatMap(({ code, needs }) => (needs === undefined ? [] : { code, needs })),
  };
}

export function healthRule({ report }: Subject): Rule {
  const scored = report.input.rollouts - report.input.unscored;
  if (scored < FEWEST_FOR_HEALTH) {
    const title = `Health cannot be judged on ${counted(scored, "scored rollout")}.`;
    return lacking("health", title, `Run the gate again on ${FEWEST_FOR_HEALTH} or more.`);
  }
  if (isPaidAlike(report)) {
    const title = `All ${counted(scored, "rollout")} are paid ${plain(report.distribution.high)}, so nothing shows that the grader tells them apart.`;
    return lacking("health", title, "Add tasks that the policy sometimes solves and sometimes fails.");
  }
  const { groups, flat_groups } = report.metrics;
  if (groups && flat_groups === groups) {
    const title = `In all ${counted(groups, "group")} the rollouts are paid the same, so nothing shows that the grader tells them apart.`;
    return lacking(
      "health",
      title,
      "Check that the reward depends on the reply, and that the samples of a task differ.",
    );
  }
  return plainRule("health", "finding", "pass");
}

export function untestableRules(untested: Gate["untested"], { failOn }: GatePolicy): Rule[] {
  return untested
    .filter(({ code }) => failOn.includes(code))
    .map(({ code, needs }) =>
      lacking(code, `This log cannot test ${code}: that needs ${needs}.`, `Supply that, or drop --fail-on ${code}.`),
    );
}

export function unauditedRules({ report, run, commands }: Subject, { maxUnaudited, healthOnly }: GatePolicy): Rule[] {
  const { share } = unauditedOf(run, report, !healthOnly);
  if (share <= maxUnaudited + TOLERANCE) return [];
  const { malformed, unscored, unknown_outcome } = report.input;
  const unknown = healthOnly || run.isLabelled ? "" : `, ${unknown_outcome} of unknown outcome`;
  const rule = lacking(
    "unaudited",
    `${percent(share)} of the records could not be audited (${counted(malformed, "malformed line")}, ${unscored} unscored${unknown}).`,
    "Repair or label them, or accept that with --max-unaudited.",
    (healthOnly ? undefined : findingOf(report, "no_outcome")?.next) ?? commands.withSpec("score", "--verbose"),
  );
  return [{ ...rule, limit: maxUnaudited, value: share }];
}
