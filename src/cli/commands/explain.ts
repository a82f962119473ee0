import { explain } from "../../index.js";
import { AUDIT_FLAGS } from "../../operations/flags.js";
import { tableOrJson } from "../renderers.js";
import { type CommandDefinition, EXAMPLE_DIVISORS, EXAMPLE_RUN } from "./command.js";

const RENDERERS = tableOrJson(async () => (await import("../../render/terminal/explain.js")).explanationTable);

export const explainCommand: CommandDefinition = {
  name: "explain",
  takes: "inputs",
  summary: "show one rollout's text and arithmetic, beside the rest of its group",
  example: `${EXAMPLE_RUN} --spec spr ${EXAMPLE_DIVISORS} --id run.jsonl:3`,
  flags: ["id", "task", "step", ...AUDIT_FLAGS, "verbose"],
  flagHelp: {
    where: "open the first rollout for which this Python expression holds, and list the others",
    verbose: "show the text whole, and every group and check",
  },
  formats: Object.keys(RENDERERS),
  async run(call) {
    await call.answer(await explain({ ...call.withOptionalSpec("logged"), wholeText: call.flags.verbose }), RENDERERS);
  },
};
