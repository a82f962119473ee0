import { counted } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { countingFinding } from "./counting-finding.js";
import type { FindingKind } from "./evidence.js";
import { OUTCOME, POTENTIALS } from "./needs.js";

export const fullPotentialFailures: FindingKind = {
  topic: "truth",
  brief: (m) => `${counted(m.full_potential_failures!, "failure")} at full potential`,
  needs: [POTENTIALS, OUTCOME],
  ...countingFinding(
    METRICS.full_potential_failures,
    "error",
    (count) => `${counted(count, "rollout")} reached full potential, submitted, and failed.`,
    "The contract can be met without solving the task. Add a node for what the verifier checks and it does not.",
  ),
};

export const unanchoredStarts: FindingKind = {
  topic: "grading",
  brief: () => "potential is paid without work",
  needs: [POTENTIALS],
  ...countingFinding(
    METRICS.unanchored_starts,
    "warning",
    (count) => `${counted(count, "rollout")} had potential before any work, or as a gaming probe.`,
    "That much reward is free. Make each node score 0 on the initial state and on the probes.",
  ),
};

export const potentialRegressions: FindingKind = {
  needs: [POTENTIALS],
  ...countingFinding(
    METRICS.potential_regressions,
    "info",
    (count) => `${counted(count, "rollout")} lost potential on a turn.`,
    "Those turns are charged for it. If no work was undone, a node's scorer is unstable: check it.",
  ),
};

export const partialPotentialSuccesses: FindingKind = {
  needs: [POTENTIALS, OUTCOME],
  ...countingFinding(
    METRICS.partial_potential_successes,
    "warning",
    (count) => `${counted(count, "rollout")} passed below full potential.`,
    "The contract asks for something that the task does not need, and training will chase it. Loosen or remove that node.",
  ),
};

export const potentialMismatch: FindingKind = {
  needs: [POTENTIALS],
  ...countingFinding(
    (columns) => columns.potentialDiffers,
    "warning",
    (count) => `${counted(count, "rollout")} logged a potential that the contract does not give.`,
    "The contract's was used. Check that training uses the same weights and prerequisites.",
  ),
};
