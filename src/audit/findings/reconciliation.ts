import { Fact } from "../../ledger/marks.js";
import { counted, decimal } from "../../rollout/wording.js";
import { LOGGED_TOLERANCE } from "../group-meter.js";
import { type Finder, search, withExamples } from "./evidence.js";

// TRL works in 32-bit floats.
const ADVANTAGE_TOLERANCE = 1e-3;

export const loggedMismatches: Finder = (evidence) => {
  if (!evidence.figures.metrics.logged_mismatches) return undefined;
  const { rows } = evidence.ledger;
  const gap = (row: number): number => Math.abs(evidence.scores.reward[row]! - rows.loggedReward[row]!);
  const note = (row: number): string => `logged ${decimal(rows.loggedReward[row]!)}`;
  const { count, examples } = search(
    evidence,
    (row) => rows.has(row, Fact.HasLoggedReward) && gap(row) > LOGGED_TOLERANCE,
    gap,
    note,
  );
  return {
    code: "logged_mismatches",
    severity: "info",
    title: `The logged reward differs from this spec's on ${counted(count, "rollout")}.`,
    advice:
      "A what-if spec differs on purpose. If this one should be what training used, `spec fit` recovers the weights.",
    ...withExamples(evidence, examples),
  };
};

export const loggedAdvantage: Finder = (evidence) => {
  if (evidence.advantage !== "trl" || !(evidence.facts & Fact.HasLoggedAdvantage)) return undefined;
  const { builder, ledger } = evidence;
  const logged = ledger.rows.numbers("logged advantage");
  builder.prepareAll();
  const gap = (row: number): number => Math.abs(builder.advantages[row]! - logged[row]!);
  const note = (row: number): string =>
    `advantage ${decimal(builder.advantages[row]!)}, logged ${decimal(logged[row]!)}`;
  const { count, examples } = search(
    evidence,
    (row) => ledger.rows.has(row, Fact.HasLoggedAdvantage) && gap(row) > ADVANTAGE_TOLERANCE,
    gap,
    note,
  );
  const code = "logged_advantage";
  if (count === 0)
    return {
      code,
      severity: "info",
      title: "The spec reproduces the logged advantage.",
      advice: "Its weights are, up to scale, those that training used.",
    };
  return {
    code,
    severity: "warning",
    title: `The spec does not reproduce the logged advantage on ${counted(count, "rollout")}.`,
    advice: "TRL does not save its reward_weights. Pass the trainer's with --weight NAME=W.",
    ...withExamples(evidence, examples),
  };
};
