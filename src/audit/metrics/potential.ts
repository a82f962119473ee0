import { specUses } from "../../reward/spec.js";
import type { Run } from "../../run/run.js";
import { rolloutsThat } from "./measure.js";
import type { Metric } from "./metric.js";
import { countWhere, known } from "./sums.js";

const withPotential = countWhere(({ columns }, row) => columns.potential.at(row) !== undefined);
const isReported = ({ spec }: Run): boolean => specUses(spec, "potentials");

/** Where a progress potential and the outcome disagree. */
export const POTENTIAL_METRICS = {
  potential_regressions: {
    label: "Potential fell on a turn",
    unit: "count",
    meaning: "rollouts with a turn on which Φ fell",
    isReported,
    ...rolloutsThat(({ columns }, row) => columns.hasRegressed.at(row), withPotential),
  },
  full_potential_failures: {
    label: "Full potential, yet failed",
    unit: "count",
    meaning: "submitted failures that end at Φ = 1",
    isReported,
    ...rolloutsThat(
      ({ columns: { success, potential } }, row) => success.at(row) === false && potential.at(row) === "full",
      withPotential,
      known,
    ),
    defaultLimit: "if measured",
  },
  partial_potential_successes: {
    label: "Partial potential, yet passed",
    unit: "count",
    meaning: "successes that end below Φ = 1",
    isReported,
    ...rolloutsThat(
      ({ columns: { success, potential } }, row) => success.at(row) === true && potential.at(row) === "partial",
      withPotential,
      known,
    ),
  },
  unanchored_starts: {
    label: "Potential without work",
    unit: "count",
    meaning: "rollouts whose initial state, or gaming probe, has Φ above 0",
    isReported,
    ...rolloutsThat(({ columns }, row) => columns.isUnanchored.at(row), withPotential),
  },
} satisfies Record<string, Metric>;
