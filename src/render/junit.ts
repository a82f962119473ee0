import type { GateReport, Rule } from "../audit/gate/rule.js";
import { escapeXml, inertMarkup, visibleText } from "./inert.js";
import { ruleDetail, ruleName } from "./rules.js";
import { gateHeadline, gateReasons } from "./verdict.js";

const text = (raw: string): string => inertMarkup(escapeXml(visibleText(raw)));

/** CI shows a skipped test as green, which suits a waived rule. So an inconclusive rule is an error. */
function elementOf({ verdict, waived }: Rule): string | undefined {
  return waived ? "skipped" : { pass: undefined, fail: "failure", inconclusive: "error" }[verdict];
}

function testCase(rule: Rule): string {
  const opening = `    <testcase classname="reward-audit" name="${text(ruleName(rule))}"`;
  const [element, detail] = [elementOf(rule), text(ruleDetail(rule))];
  if (element === undefined) return `${opening}/>`;
  const type = rule.waived ? "" : ` type="${rule.verdict}"`;
  return `${opening}>\n      <${element}${type} message="${detail}">${detail}</${element}>\n    </testcase>`;
}

export function gateJunit(report: GateReport): string {
  const { gate, spec } = report;
  const count = (element: string): number => gate.rules.filter((rule) => elementOf(rule) === element).length;
  const counts = `tests="${gate.rules.length}" failures="${count("failure")}" errors="${count("error")}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="reward-audit" ${counts}>`,
    `  <testsuite name="${text(`gate ${spec.name}`)}" ${counts} skipped="${count("skipped")}">`,
    ...gate.rules.map(testCase),
    `    <system-out>${text([gateHeadline(report), ...gateReasons(report)].join(" "))}</system-out>`,
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}
