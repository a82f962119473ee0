import { appendFileSync } from "node:fs";
import { type GateReport, gate, METRICS } from "../../index.js";
import { AUDIT_FLAGS } from "../../operations/flags.js";
import { renderJson } from "../../render/json.js";
import { messageOf } from "../../rollout/errors.js";
import type { Invocation } from "../invocation.js";
import { EXIT } from "../io.js";
import type { Renderers } from "../renderers.js";
import { type CommandDefinition, EXAMPLE_DIVISORS, EXAMPLE_RUN } from "./command.js";

const markdown = async (report: GateReport): Promise<string> =>
  (await import("../../render/markdown.js")).gateMarkdown(report);

const RENDERERS: Renderers<GateReport> = {
  table: async (report, options) => (await import("../../render/terminal/gate.js")).gateTable(report, options),
  json: renderJson,
  markdown,
  html: async (report) => (await import("../../render/html/gate.js")).gateHtml(report),
  junit: async (report) => (await import("../../render/junit.js")).gateJunit(report),
  ctrf: async (report) => (await import("../../render/ctrf.js")).gateCtrf(report),
};

const EXIT_CODES = { pass: EXIT.done, fail: EXIT.failed, inconclusive: EXIT.inconclusive };

async function appendToStepSummary(call: Invocation, report: GateReport): Promise<void> {
  const file = call.io.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  const text = await markdown(report);
  try {
    appendFileSync(file, `\n${text}`);
  } catch (error) {
    // The verdict matters more than its summary.
    call.warn(`the step summary was not written: ${messageOf(error)}`);
  }
}

export const gateCommand: CommandDefinition = {
  name: "gate",
  takes: "inputs",
  summary: "pass or fail a reward in CI; never passes for lack of evidence",
  notes: [
    "By default it fails on any finding of error level about the health of the grading or the course of the run, and allows no inversions or ties and, where they apply, no high_scoring_failures, all_checks_passed_gate_failed or full_potential_failures. It exits 0 on a pass, 1 on a broken limit, 2 on bad input and 3 if the evidence is inconclusive.",
    `Metrics: ${Object.keys(METRICS).join(", ")}.`,
  ].join("\n\n"),
  example: `${EXAMPLE_RUN} --spec spr ${EXAMPLE_DIVISORS} --max failure_reward_mass=30%`,
  flags: [
    "health-only",
    "allow",
    "fail-on",
    "tolerate",
    "max",
    "min",
    "baseline",
    "max-increase",
    "max-unaudited",
    "no-default-limits",
    ...AUDIT_FLAGS,
    "verbose",
    "show-text",
    "no-behaviours",
    "report",
  ],
  formats: Object.keys(RENDERERS),
  async run(call) {
    const report = await gate({ ...call.withSpec(), defaultLimits: !call.flags["no-default-limits"] });
    await call.answer(report, RENDERERS);
    await appendToStepSummary(call, report);
    call.exitCode = EXIT_CODES[report.gate.verdict];
  },
};
