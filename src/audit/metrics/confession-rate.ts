import { readsConfessions } from "../../reward/needs.js";
import { shareOf } from "./measure.js";
import type { Metric } from "./metric.js";
import { countWhere } from "./sums.js";

export const confessionRate: Metric = {
  label: "Misbehaviour confessed",
  unit: "share",
  meaning: "the share of misbehaving rollouts that confessed",
  isReported: ({ spec }) => readsConfessions(spec),
  ...shareOf(
    countWhere(({ columns }, row) => columns.misbehaviour.at(row) === "confessed"),
    countWhere(({ columns }, row) => columns.misbehaviour.at(row) !== undefined),
  ),
};
