import { type Component, type ComponentContext, defineComponent, UNIT_RANGE } from "../component.js";

const finalPotential = ({ potentials }: ComponentContext<unknown>): number | undefined => potentials?.at(-1);

/** Φ_T. */
export const potential: Component = defineComponent({
  name: "potential",
  cadence: "terminal",
  clip: null,
  defaultWeight: 1,
  reads: [],
  params: {},
  uses: () => ["potentials"],
  compute: finalPotential,
  range: () => UNIT_RANGE,
});

/** Φ_t − Φ_{t−1} from Φ_0 = 0, which sums to Φ_T by any route. */
export const potentialGain: Component = defineComponent({
  ...potential,
  name: "potential_gain",
  cadence: "turn",
  compute: ({ potentials, index }) =>
    potentials && (potentials[index] ?? 0) - (index === 0 ? 0 : (potentials[index - 1] ?? 0)),
  withoutTurns: finalPotential,
  turnRange: { low: -1, high: 1 },
});
