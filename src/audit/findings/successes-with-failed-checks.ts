import { counted } from "../../rollout/wording.js";
import { type Finder, searchMarked, withExamples } from "./evidence.js";

export const successesWithFailedChecks: Finder = (evidence) => {
  const found = searchMarked(evidence, "successes_with_failed_checks");
  return (
    found && {
      code: "successes_with_failed_checks",
      severity: "warning",
      title: `${counted(found.count, "success", "successes")} failed a check.`,
      advice:
        "Either the gate is too lenient or the check does not matter. Tighten the gate, or mark the check as hygiene.",
      ...withExamples(evidence, found.examples),
    }
  );
};
