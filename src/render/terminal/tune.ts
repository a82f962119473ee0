import { keepingSign, type TunedComponent, type Tuning } from "../../audit/investigate/tune.js";
import { counted, plain } from "../../rollout/wording.js";
import { inert } from "../inert.js";
import { gridLines, paintFor, screen, type TerminalOptions, wrapped } from "./layout.js";

function rangeText({ safe_range, weight }: TunedComponent): string {
  if (!safe_range) return "none";
  const [low, high] = keepingSign(weight, safe_range[0] ?? -Infinity, safe_range[1] ?? Infinity);
  if (low === -Infinity) return high === Infinity ? "any" : `w < ${plain(high)}`;
  return high === Infinity ? `w > ${plain(low)}` : `${plain(low)} < w < ${plain(high)}`;
}

export function tuningTable(raw: Tuning, options: TerminalOptions): string {
  const { components, pairs, warnings } = inert(raw);
  const paint = paintFor(options);
  const doubts = warnings.map((warning) => wrapped(warning, "? "));
  if (pairs === 0) return screen([paint.bold("There is no (success, failure) pair to tune on.")], ...doubts);
  const isSafe = components.some(({ is_safe }) => is_safe);
  const canBeSafe = components.some(({ safe_range }) => safe_range);
  const headline = isSafe
    ? `At these weights the success leads in all ${counted(pairs, "pair")}.`
    : `${canBeSafe ? "At these weights a failure reaches a success. Moving one weight into its range cures that" : "No single weight, without a change of sign, puts the success ahead"} in all ${counted(pairs, "pair")}.`;
  const advice = canBeSafe
    ? "Each range holds the other weights as they stand, and is exact for these rollouts only. Try one with --weight NAME=W; `spec check` proves a spec for all rollouts."
    : "Add a `success` component, or clip the term that pays failures, or pay it only on successes.";
  const rows = components.map((component) => [
    component.name,
    component.weight === null ? "varies" : plain(component.weight),
    rangeText(component),
  ]);
  return screen(
    wrapped(headline).map((line) => paint.bold(line)),
    gridLines({ head: ["component", "weight", "safe range"], rows }, paint),
    wrapped(advice),
    ...doubts,
  );
}
