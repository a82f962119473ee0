import { counted, decimal, integer } from "../../rollout/wording.js";
import { isLoggedTotal } from "../../run/terms.js";
import { METRICS } from "../metrics/index.js";
import { bestFailures, type FindingKind } from "./evidence.js";
import { fooledVerifierAdvice } from "./fooled-verifier.js";
import { PAIRS } from "./needs.js";

export const inversions: FindingKind = {
  topic: "truth",
  brief: (m) => `${integer(m.inversions!)} of ${counted(m.pairs!, "pair")} inverted`,
  needs: [PAIRS],
  isAboutRanking: true,
  find(evidence) {
    const { inversions: count, pairs, min_margin } = evidence.figures.metrics;
    if (!count) return undefined;
    const examples = bestFailures(evidence, METRICS.inversions);
    return {
      severity: "error",
      title: `A failure outranks a success in ${integer(count)} of ${counted(pairs ?? 0, "pair")}, by up to ${decimal(-min_margin!)}.`,
      advice:
        fooledVerifierAdvice(evidence, examples) ??
        (evidence.run.terms.every(isLoggedTotal)
          ? "Training pushes toward those failures. See with `explain` what they are paid for."
          : "Training pushes toward those failures. See which term does it with `explain`, then find a safe weight with `tune`."),
      examples,
    };
  },
};
