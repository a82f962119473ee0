import { counted } from "../../rollout/wording.js";
import type { FindingKind } from "./evidence.js";
import { describeLeftOut } from "./left-out.js";

export const malformedRecords: FindingKind = {
  needs: [],
  find({ run: { notes } }) {
    if (notes.malformed === 0) return undefined;
    const isTorn = notes.leftOut.some(({ kind }) => kind === "torn");
    return {
      severity: "warning",
      title: `${counted(notes.malformed, "malformed line was", "malformed lines were")} left out${describeLeftOut(notes, ["malformed", "torn"])}.`,
      advice: isTorn
        ? "A torn last line means that the run was still being written: audit it again when it ends."
        : "They may hold the worst rollouts. Repair the writer.",
    };
  },
};
