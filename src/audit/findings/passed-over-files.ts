import { counted } from "../../rollout/wording.js";
import type { FindingKind } from "./evidence.js";
import { describeLeftOut } from "./left-out.js";

export const passedOverFiles: FindingKind = {
  needs: [],
  find({ run: { notes } }) {
    if (notes.passedOver === 0) return undefined;
    return {
      severity: notes.leftOut.some(({ kind }) => kind === "broken" || kind === "unfinished") ? "warning" : "info",
      title: `${counted(notes.passedOver, "file was", "files were")} passed over${describeLeftOut(notes, ["unfinished", "broken", "passed over"], ({ file }) => file)}.`,
      advice:
        notes.unfinishedFiles === notes.passedOver
          ? "The run is still being written: audit it again later."
          : "If one of them holds rollouts, name it as an input, and map its fields with --field and --success.",
    };
  },
};
