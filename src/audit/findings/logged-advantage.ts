import { counted, decimal } from "../../rollout/wording.js";
import { advantagesOf } from "../describe.js";
import { type FindingKind, search } from "./evidence.js";
import { ADVANTAGES } from "./needs.js";

// TRL works in 32-bit floats.
const ADVANTAGE_TOLERANCE = 1e-3;

export const loggedAdvantage: FindingKind = {
  needs: [ADVANTAGES, { what: "--advantage trl", isMet: ({ settings }) => settings.advantage === "trl" }],
  find({ run }) {
    const logged = run.columns.loggedAdvantage;
    if (run.settings.advantage !== "trl" || !logged.exists) return undefined;
    const advantages = advantagesOf(run);
    const gap = (row: number): number => Math.abs(advantages[row]! - logged.at(row));
    const note = (row: number): string => `advantage ${decimal(advantages[row]!)}, logged ${decimal(logged.at(row))}`;
    const { count, examples } = search(run, (row) => gap(row) > ADVANTAGE_TOLERANCE, gap, note);
    if (count === 0)
      return {
        severity: "info",
        title: "The spec reproduces the logged advantage.",
        advice: "Its weights are, up to scale, those that training used.",
      };
    return {
      severity: "warning",
      title: `The spec does not reproduce the logged advantage on ${counted(count, "rollout")}.`,
      advice:
        "TRL does not save its reward_weights. Pass the trainer's with --weight NAME=W, and 0 for a column that is no reward.",
      examples,
    };
  },
};
