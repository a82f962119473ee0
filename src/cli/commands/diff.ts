import { withoutPhrases } from "../../behaviours/behaviour.js";
import { type Diff, diff } from "../../index.js";
import { AUDIT_FLAGS } from "../../operations/flags.js";
import { renderJsonInPieces } from "../../render/json.js";
import type { Renderers } from "../renderers.js";
import type { CommandDefinition } from "./command.js";

const RENDERERS: Renderers<Diff> = {
  table: async (result, options) => (await import("../../render/terminal/diff.js")).diffTable(result, options),
  json: renderJsonInPieces,
  markdown: async (result) => (await import("../../render/markdown/diff.js")).diffMarkdown(result),
  html: async (result) => (await import("../../render/html/diff.js")).diffHtml(result),
};

export const diffCommand: CommandDefinition = {
  name: "diff",
  takes: "inputs",
  summary: "show what changed between two logs, OLD and NEW: a new grader, or a new policy",
  notes:
    "Where most ids are shared, the same rollouts were graded twice and are paired by id. Otherwise the logs are paired by task. Neither is taken as the truth.",
  example: "fixtures/regraded/old.jsonl fixtures/regraded/new.jsonl --spec logged",
  flags: [
    ...AUDIT_FLAGS.filter((name) => name !== "labels" && name !== "threshold"),
    "verbose",
    "show-text",
    "no-behaviours",
    "report",
  ],
  formats: Object.keys(RENDERERS),
  async run(call) {
    await call.answer(await diff(call.withSpec()), RENDERERS, {
      withoutText: withoutPhrases,
      shownIn: ["table", "json"],
    });
  },
};
