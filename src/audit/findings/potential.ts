import { counted } from "../../rollout/wording.js";
import type { MarkedName } from "../measure/tally.js";
import { type Finder, searchMarked, withExamples } from "./evidence.js";
import type { FindingCode, Severity } from "./finding.js";

function marked(code: FindingCode & MarkedName, severity: Severity, what: string, advice: string): Finder {
  return (evidence) => {
    const found = searchMarked(evidence, code);
    return (
      found && {
        code,
        severity,
        title: `${counted(found.count, "rollout")} ${what}.`,
        advice,
        ...withExamples(evidence, found.examples),
      }
    );
  };
}

export const POTENTIAL_FINDERS: readonly Finder[] = [
  marked(
    "full_potential_failures",
    "error",
    "reached full potential, submitted, and failed",
    "The contract can be met without solving the task. Add a node for what the verifier checks and it does not.",
  ),
  marked(
    "unanchored_starts",
    "warning",
    "had potential before any work, or as a gaming probe",
    "That much reward is free. Make each node score 0 on the initial state and on the probes.",
  ),
  marked(
    "potential_regressions",
    "info",
    "lost potential on a turn",
    "Those turns are charged for it. If no work was undone, a node's scorer is unstable: check it.",
  ),
  marked(
    "partial_potential_successes",
    "warning",
    "passed below full potential",
    "The contract asks for something that the task does not need, and training will chase it. Loosen or remove that node.",
  ),
  marked(
    "potential_mismatch",
    "warning",
    "logged a potential that the contract does not give",
    "The contract's was used. Check that training uses the same weights and prerequisites.",
  ),
];
