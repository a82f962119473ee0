import { integer, listed } from "../../rollout/wording.js";
import type { FindingKind } from "./evidence.js";

export const sparseComponent: FindingKind = {
  needs: [],
  find({ figures: { components }, scored }) {
    const sparse = components.filter(({ weight, missing }) => weight !== 0 && missing > scored / 2 && missing < scored);
    if (sparse.length === 0) return undefined;
    const shown = sparse.map(({ name, missing }) => `${name} (${integer(missing)} of ${integer(scored)})`);
    return {
      severity: "warning",
      title: `Most rollouts lack the input of ${listed(shown, 3)}.`,
      advice:
        "It adds 0 there, so its effect in training may be far larger than it looks here. Log it for every rollout.",
    };
  },
};
