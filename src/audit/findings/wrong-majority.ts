import { Fact, Mark } from "../../ledger/marks.js";
import { percent } from "../../rollout/wording.js";
import { exampleAt, type Finder, membersOf, withExamples } from "./evidence.js";

export const wrongMajority: Finder = (evidence) => {
  const rate = evidence.figures.metrics.wrong_majority_rate;
  if (!rate) return undefined;
  const examples = evidence.measurement.worst.majority.items.map((group) => {
    const row = membersOf(evidence, group, Fact.Failure).find((failure) =>
      evidence.scores.has(failure, Mark.InMajority),
    );
    return exampleAt(evidence, row!, "in the majority");
  });
  return {
    code: "wrong_majority_rate",
    severity: "warning",
    title: `The majority is wrong in ${percent(rate)} of the groups.`,
    advice:
      "Voting then teaches the policy its own mistakes. Use it only on tasks where the majority is mostly right, and compare it with `random`.",
    ...withExamples(evidence, examples),
  };
};
