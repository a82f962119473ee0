import { Fact } from "../../ledger/marks.js";
import { counted, decimal } from "../../rollout/wording.js";
import { type Finder, search, withExamples } from "./evidence.js";

// TRL works in 32-bit floats.
const ADVANTAGE_TOLERANCE = 1e-3;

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
    advice:
      "TRL does not save its reward_weights. Pass the trainer's with --weight NAME=W, and 0 for a column that is no reward.",
    ...withExamples(evidence, examples),
  };
};
