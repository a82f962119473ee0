import { percent } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { isInMajority } from "../metrics/wrong-majority-rate.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { measured } from "./needs.js";

export const wrongMajority: FindingKind = {
  topic: "teaching",
  brief: () => "wrong majorities",
  needs: [measured("wrong_majority_rate", "a majority vote and an outcome")],
  find({ figures, worstGroups, run }) {
    const rate = figures.metrics.wrong_majority_rate;
    if (!rate) return undefined;
    const examples = worstGroups(METRICS.wrong_majority_rate).map(({ failures }) => {
      const row = failures.list().find((failure) => isInMajority(run, failure));
      return exampleAt(run, row!, "in the majority");
    });
    return {
      severity: "warning",
      title: `The majority is wrong in ${percent(rate)} of the groups.`,
      advice:
        "Voting then teaches the policy its own mistakes. Use it only on tasks where the majority is mostly right, and compare it with `random`.",
      examples,
    };
  },
};
