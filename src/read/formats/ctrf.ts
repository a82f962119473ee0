import { isObject } from "../../rollout/values.js";
import type { Format } from "./format.js";

export const ctrf: Format = {
  name: "ctrf",
  title: "CTRF",
  takes: { success: "all checks passed", group: "none", reward: "none" },
  gatesOnChecks: true,
  successRule: "all-checks",
  withheld: ["results"],
  recognises: ({ results, reportFormat }) =>
    reportFormat === "CTRF" || (isObject(results) && (Array.isArray(results.tests) || isObject(results.summary))),
  select: ({ reportSelection }) => reportSelection,
  mapper: () => (report) => ({ ctrf: report }),
};
