import { listed } from "../../rollout/wording.js";
import type { FindingKind } from "./evidence.js";

export const missingComponent: FindingKind = {
  needs: [],
  gate: { from: "warning", verdict: "inconclusive" },
  doubt: "The audit is in doubt: a component never found its input.",
  weakensTuning: true,
  find({ run, figures, scored }) {
    const neverRead = run.terms.filter((_term, index) => figures.components[index]!.missing === scored);
    if (neverRead.length === 0) return undefined;
    const wanted = neverRead.map(({ name, component: { name: owner, reads, uses } }) => {
      if (name !== owner) return `${name} (a term of ${owner} that is always null)`;
      return `${name} (${uses.includes("checks") ? "a valid ctrf or checks" : listed(reads)})`;
    });
    return {
      severity: neverRead.some(({ weight }) => weight !== 0) ? "warning" : "info",
      title: `No rollout has the input of ${listed(wanted)}.`,
      advice:
        "What it would pay in training is not in these figures. Correct the path, map the field with --field, or give it weight 0.",
    };
  },
};
