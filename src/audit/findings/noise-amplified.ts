import { counted, decimal } from "../../rollout/wording.js";
import { Sum } from "../measure/tally.js";
import { bestOf, exampleAt, type Finder, membersOf, withExamples } from "./evidence.js";

export const noiseAmplified: Finder = (evidence) => {
  const { total, worst } = evidence.measurement;
  if (total.of(Sum.NoisyGroups) === 0) return undefined;
  const examples = worst.noise.items.map((group) => {
    const best = bestOf(evidence, membersOf(evidence, group));
    evidence.builder.prepare(group);
    return exampleAt(evidence, best, `advantage ${decimal(evidence.builder.advantages[best]!)}`);
  });
  return {
    code: "noise_amplified",
    severity: "warning",
    title: `In ${counted(total.of(Sum.NoisyGroups), "group")}, rewards less than 0.001 apart get advantages above 0.1.`,
    advice:
      "Dividing by a tiny standard deviation makes noise a full signal. Round the reward, or train on reward minus mean.",
    ...withExamples(evidence, examples),
  };
};
