import { withoutPhrases } from "../../behaviours/behaviour.js";
import { type Report, score, scoreRows } from "../../index.js";
import { commandsFor } from "../../operations/command-lines.js";
import { AUDIT_FLAGS } from "../../operations/flags.js";
import { renderJsonInPieces } from "../../render/json.js";
import { rowsAsJsonLines } from "../../render/rows.js";
import { AuditError } from "../../rollout/errors.js";
import type { Renderers } from "../renderers.js";
import { type CommandDefinition, EXAMPLE_DIVISORS, EXAMPLE_RUN } from "./command.js";
import { scoreInto } from "./score-out.js";

const RENDERERS: Renderers<Report> = {
  table: async (report, options) => (await import("../../render/terminal/score.js")).scoreTable(report, options),
  json: renderJsonInPieces,
  markdown: async (report) => (await import("../../render/markdown.js")).scoreMarkdown(report),
  html: async (report) => (await import("../../render/html/score.js")).scoreHtml(report),
};

export const scoreCommand: CommandDefinition = {
  name: "score",
  takes: "inputs",
  summary: "score logs under a reward spec, and show whether it pays for failure",
  notes:
    "--format rows prints only a scored row for each rollout, as JSONL in the order of the input, so that a trainer can pay what was audited.",
  example: `${EXAMPLE_RUN} --spec fdr ${EXAMPLE_DIVISORS}`,
  flags: [...AUDIT_FLAGS, "by", "verbose", "out", "show-text", "no-behaviours", "report"],
  flagHelp: { out: "write a row per rollout, as .jsonl, .csv or .parquet" },
  formats: [...Object.keys(RENDERERS), "rows"],
  async run(call) {
    const { out } = call.flags;
    const options = { ...call.withSpec(), showPhrases: true };
    if (call.flags.format === "rows") {
      if (out !== undefined || call.flags.report)
        throw new AuditError("--format rows prints the rows and audits nothing. Leave out --out and --report.");
      return call.print(rowsAsJsonLines(await scoreRows(options)));
    }
    const report = await (out === undefined ? score(options) : scoreInto(out, options));
    await call.answer(report, RENDERERS, {
      withoutText: withoutPhrases,
      next: report.metrics.pairs ? commandsFor(options).withSpec("gate") : undefined,
    });
  },
};
