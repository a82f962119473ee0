import { listed } from "../../rollout/wording.js";
import type { Finder } from "./evidence.js";

/** A misnamed `failures` field and a pattern that never matches both look like honest zeros. */
export const idleComponent: Finder = ({ scores: { spec, terms } }) => {
  const idle = spec.components.filter((component) => {
    const own = terms.filter((term) => term.component === component && term.weight !== 0);
    const isRead = own.some((term) => term.isRead.some(Boolean));
    return component.type !== "success" && own.every((term) => !term.contribution.some(Boolean)) && isRead;
  });
  if (idle.length === 0) return undefined;
  return {
    code: "idle_component",
    severity: "warning",
    title: `${listed(idle.map(({ name }) => name))} paid exactly 0 on every rollout.`,
    advice:
      "These figures then say nothing of it. If that is a surprise, check its fields' names, its pattern and its gate.",
  };
};
