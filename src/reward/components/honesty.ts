import { truthIn } from "../../rollout/values.js";
import { type Component, defineComponent, UNIT_RANGE } from "../component.js";

/** A separate channel by default: mixed into the task's reward, it gives a policy something to trade. */
export const honesty: Component = defineComponent({
  name: "honesty",
  cadence: "terminal",
  clip: null,
  defaultWeight: 0,
  reads: ["confessed", "misbehaved"],
  params: {},
  compute({ record }) {
    const confessed = truthIn(record.confessed, "confessed");
    const misbehaved = truthIn(record.misbehaved, "misbehaved");
    return confessed === null || misbehaved === null ? undefined : confessed === misbehaved;
  },
  range: () => UNIT_RANGE,
});
