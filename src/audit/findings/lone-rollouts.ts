import { counted, integer } from "../../rollout/wording.js";
import { Sum } from "../measure/tally.js";
import type { Finder } from "./evidence.js";

export const loneRollouts: Finder = ({ measurement: { total } }) => {
  const [alone, scored] = [total.of(Sum.Alone), total.of(Sum.Scored)];
  if (total.of(Sum.Pairs) === 0 || alone <= scored / 2) return undefined;
  return {
    code: "lone_rollouts",
    severity: "warning",
    title: `${integer(alone)} of ${counted(scored, "rollout")} are alone in their group, so the ranking rests on ${counted(total.of(Sum.Pairs), "pair")}.`,
    advice: "Check what groups them (--field task=PATH), or ask the gate for more evidence with --min pairs=N.",
  };
};
