import { counted, decimal } from "../../rollout/wording.js";
import { noisyGroups } from "../metrics/signs.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { GROUPS } from "./needs.js";

export const noiseAmplified: FindingKind = {
  topic: "teaching",
  brief: () => "amplified noise",
  needs: [
    GROUPS,
    { what: "--advantage grpo or trl", isMet: ({ settings }) => ["grpo", "trl"].includes(settings.advantage) },
  ],
  measures: [noisyGroups],
  find({ totals, worstGroups, run }) {
    const count = totals.of(noisyGroups);
    if (!count) return undefined;
    const examples = worstGroups(noisyGroups).map((group) =>
      exampleAt(run, group.scored.best(), `advantage ${decimal(group.advantageOf(group.scored.most))}`),
    );
    return {
      severity: "warning",
      title: `In ${counted(count, "group")}, rewards less than 0.001 apart get advantages above 0.1.`,
      advice:
        "Dividing by a tiny standard deviation makes noise a full signal. Round the reward, or train on reward minus mean.",
      examples,
    };
  },
};
