import type { Sum } from "../../run/block.js";
import { oncePerRun } from "../../run/run.js";
import { type Measure, shareOf } from "./measure.js";

function ofDefinition(name: number, counts: "values" | "rollouts"): Sum {
  return ({ run: { defined }, all: { rows, groupOf } }, into) => {
    for (let at = 0; at < rows.length; at++) {
      const item = defined.itemOf(rows[at]!, name);
      if (item >= 0) into[groupOf[at]!]! += counts === "values" ? defined.valueAt(item) : 1;
    }
  };
}

/** For each `--define`, its mean over the rollouts that have a value, scored or not. */
export const definedMeans = oncePerRun(({ defined }): [name: string, mean: Measure][] =>
  defined.names.map((name, position) => [
    name,
    shareOf(ofDefinition(position, "values"), ofDefinition(position, "rollouts")),
  ]),
);
