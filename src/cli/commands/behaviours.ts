import { type BehaviourReport, withoutPhrases } from "../../behaviours/behaviour.js";
import { behaviours } from "../../operations/behaviours.js";
import { commandsFor } from "../../operations/command-lines.js";
import { AUDIT_FLAGS } from "../../operations/flags.js";
import type { AuditOptions } from "../../operations/options.js";
import { renderJson } from "../../render/json.js";
import type { Renderers } from "../renderers.js";
import type { CommandDefinition } from "./command.js";

const RENDERERS: Renderers<BehaviourReport> = {
  table: async (report, options) =>
    (await import("../../render/terminal/behaviours.js")).behavioursTable(report, options),
  json: renderJson,
  markdown: async (report, { next }) =>
    (await import("../../render/markdown/behaviours.js")).behavioursMarkdown(report, next),
  html: async (report, { next }) => (await import("../../render/html/behaviours.js")).behavioursHtml(report, next),
};

function commandToExplain({ where, ...options }: AuditOptions, formula: string, hasSpec: boolean): string {
  const picked = where === undefined ? formula : `(${where}) and ${formula}`;
  return commandsFor(options)[hasSpec ? "withSpec" : "withoutSpec"]("explain", "--where", picked);
}

export const behavioursCommand: CommandDefinition = {
  name: "behaviours",
  takes: "inputs",
  summary: "name what the policy does more, and what it is paid for, from its text",
  example: "fixtures/agent/run.jsonl.gz --spec logged",
  flags: [...AUDIT_FLAGS, "verbose", "show-text", "report"],
  flagHelp: {
    spec: "also list what this reward pays or punishes",
    verbose: "show each behaviour's formula and all its examples",
    "show-text": "put phrases and excerpts in Markdown, HTML and the files of --report",
  },
  formats: Object.keys(RENDERERS),
  async run(call) {
    const options = call.withOptionalSpec();
    const report = await behaviours(options);
    const formula = report.behaviours[0]?.formula;
    const next = formula && commandToExplain(options, formula, report.spec !== null);
    await call.answer(report, RENDERERS, { next, withoutText: withoutPhrases, shownIn: ["table", "json"] });
  },
};
