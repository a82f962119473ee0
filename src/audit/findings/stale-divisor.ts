import { counted, listed, plain } from "../../rollout/wording.js";
import type { FindingKind } from "./evidence.js";
import { DIVISOR, REPORTS } from "./needs.js";

const STALE_FACTOR = 1.5;
const FEWEST_ROLLOUTS = 10;

export const staleDivisor: FindingKind = {
  needs: [DIVISOR, REPORTS],
  find({ run, figures, commands }) {
    if (run.spec.divisors?.isRecalibrated) return undefined;
    const stale = figures.families.filter(
      ({ divisor = 0, own_quantile, is_fallback, rollouts }) =>
        own_quantile &&
        !is_fallback &&
        rollouts >= FEWEST_ROLLOUTS &&
        Math.max(divisor / own_quantile, own_quantile / divisor) > STALE_FACTOR,
    );
    if (stale.length === 0) return undefined;
    const shown = stale.map(
      ({ name, divisor, own_quantile }) => `${name} ${plain(divisor!)} against ${plain(own_quantile!)}`,
    );
    return {
      severity: "warning",
      title: `${counted(stale.length, "divisor is", "divisors are")} far from this run's own quantile: ${listed(shown, 3)}.`,
      advice: "The tests may have changed since the lookup was frozen. Calibrate again between training runs.",
      next: commands.calibrate("--out", "new-divisors.yaml"),
    };
  },
};
