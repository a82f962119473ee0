import { Mark } from "../../ledger/marks.js";
import { FALLBACK_DIVISOR, specUses } from "../../reward/spec.js";
import { counted, listed, plain } from "../../rollout/wording.js";
import { type Finder, search } from "./evidence.js";

const STALE_FACTOR = 1.5;
const FEWEST_ROLLOUTS = 10;

export const fallbackDivisor: Finder = (evidence) => {
  const { scores, ledger, commands, figures, successDominates } = evidence;
  const { divisors } = scores.spec;
  if (!specUses(scores.spec, "divisor") || figures.reports.valid === 0) return undefined;
  const { numbers, texts, exists } = ledger.rows.family;
  const isListed = Array.from(
    { length: texts.count },
    (_, family) => divisors?.byFamily.has(texts.at(family)) ?? false,
  );
  const { count, examples } = search(evidence, (row) => !isListed[numbers[row]!] && scores.has(row, Mark.HasReport));
  if (count === 0) return undefined;
  const unlisted = figures.families
    .filter(({ is_fallback }) => is_fallback)
    .map(({ name }) => (name === "(none)" ? "rollouts without a family" : name));
  const cause = !exists
    ? "the input has no families"
    : divisors
      ? `the lookup does not list ${listed(unlisted, 3)}`
      : "no --divisors given";
  const families = exists ? [] : ["--families", "families.csv"];
  return {
    code: "fallback_divisor",
    // Where success dominates, a divisor changes how much partial credit there is and never the ranking.
    severity: successDominates && divisors ? "info" : "warning",
    title: `${counted(count, "rollout")} got the fallback divisor ${plain(divisors?.fallback ?? FALLBACK_DIVISOR)}: ${cause}.`,
    advice: `A divisor far above a task's number of checks makes any reward look harmless. ${exists ? "Calibrate a" : "List task,family in families.csv, calibrate a"} lookup, and pass it with --divisors.`,
    next: commands.calibrate(...families, "--out", divisors ? "new-divisors.yaml" : "divisors.yaml"),
    examples,
  };
};

export const recalibratedDivisors: Finder = ({ scores: { spec } }) => {
  if (!spec.divisors?.isRecalibrated || !spec.components.some(({ params }) => params.formula === "linear"))
    return undefined;
  return {
    code: "recalibrated_divisors",
    severity: "warning",
    title: `${spec.divisors.source} was recalibrated, so it is meant for SPR.`,
    advice:
      "Under FDR a quartered divisor pays four times as much, with no cap. Use the lookup that `calibrate` wrote.",
  };
};

export const staleDivisor: Finder = ({ scores, figures, commands }) => {
  if (scores.spec.divisors?.isRecalibrated) return undefined;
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
    code: "stale_divisor",
    severity: "warning",
    title: `${counted(stale.length, "divisor is", "divisors are")} far from this run's own quantile: ${listed(shown, 3)}.`,
    advice: "The tests may have changed since the lookup was frozen. Calibrate again between training runs.",
    next: commands.calibrate("--out", "new-divisors.yaml"),
  };
};
