import { trainedWeights } from "../audit/teaching/trained-weights.js";
import { withTermWeights } from "../run/rescore.js";
import type { Run } from "../run/run.js";

/** `logged` is what was trained on: where the log's advantages show the trainer's weights, it takes them. `--weight` still wins. */
export function asTrained(run: Run): Run {
  const { name, components, weightedTerms } = run.spec;
  if (name !== "logged" || components.length !== 1 || components[0]!.type !== "reward") return run;
  const weights = Object.entries(trainedWeights(run)).filter(([term]) => !weightedTerms.has(term));
  return weights.length > 0 ? withTermWeights(run, Object.fromEntries(weights)) : run;
}
