import { TOLERANCE } from "../../rollout/values.js";
import { listed, plain } from "../../rollout/wording.js";
import type { NamedValues } from "../../run/named-values.js";
import type { Run } from "../../run/run.js";
import { isLoggedTotal, type RunTerm } from "../../run/terms.js";
import type { FindingKind } from "./evidence.js";
import { TERMS } from "./needs.js";

const FEWEST_COUNTED = 10;

/** The terms that are the same on every scored rollout, with that value. Where one is absent it adds 0. */
function constantsOf(run: Run, values: NamedValues, scored: number): Map<number, number> {
  const firsts = new Float64Array(values.names.length);
  const counts = new Int32Array(values.names.length);
  const varies = new Uint8Array(values.names.length);
  for (let at = 0, varying = 0; at < run.rollouts.length && varying < varies.length; at++) {
    const row = run.rollouts[at]!;
    for (let item = values.start(row); item < values.end(row) && run.isScored(row); item++) {
      const name = values.nameAt(item);
      if (counts[name]!++ === 0) firsts[name] = values.valueAt(item);
      if (varies[name] || Math.abs(values.valueAt(item) - firsts[name]!) <= TOLERANCE) continue;
      varies[name] = 1;
      varying++;
    }
  }
  const isConstant = (name: number): boolean =>
    !varies[name] && counts[name]! > 0 && (counts[name] === scored || firsts[name] === 0);
  return new Map([...values.names.keys()].filter(isConstant).map((name) => [name, firsts[name]!]));
}

/** A term may be constant if its weight is 0, it is a bare number in a formula, or it only reads the outcome. */
function shouldVary({ weight, component: { reads, uses } }: RunTerm): boolean {
  return weight !== 0 && (uses.length > 0 || reads.some((path) => path !== "success"));
}

/** Some tools log reward functions as metrics, with no weights. Many are only watched, but a format is meant to be met. */
function deadFormatMetrics(run: Run, scored: number): string[] {
  const { names } = run.loggedMetrics;
  const isFormatReward = (name: string): boolean => /format.*reward/i.test(name) && !run.parts.names.includes(name);
  if (scored < FEWEST_COUNTED || !names.some(isFormatReward)) return [];
  return [...constantsOf(run, run.loggedMetrics, scored)].flatMap(([name, value]) =>
    value === 0 && isFormatReward(names[name]!) ? names[name]! : [],
  );
}

/** A misnamed field, a pattern that never matches and a judge that always errs all look like an honest constant. */
export const idleComponent: FindingKind = {
  topic: "grading",
  brief: () => "a term never varies",
  needs: [TERMS],
  find({ run, figures: { metrics, components, distribution }, scored }) {
    const { parts, paid, terms } = run;

    const isAllFlat = distribution.high - distribution.low <= TOLERANCE;
    const idle = [...constantsOf(run, parts, scored)].filter(([name, value]) => {
      // Where nothing varies, only a term that never pays stands out.
      if (isAllFlat && value !== 0) return false;
      if (parts !== paid) return true;
      // Credit that is counted from checks is equal on a few rollouts by chance.
      if (value !== 0 && terms[name]!.component.uses.length > 0 && scored < FEWEST_COUNTED) return false;
      return (
        shouldVary(terms[name]!) &&
        components[name]!.missing < scored &&
        !(isLoggedTotal(terms[name]!) && (value !== 0 || metrics.groups))
      );
    });
    const shown = [
      ...idle.map(([name, value]) => `${parts.names[name]} is always ${plain(value)}`),
      ...deadFormatMetrics(run, scored).map((name) => `${name} is always 0`),
    ];
    if (shown.length === 0) return undefined;
    return {
      severity: "warning",
      title: `${shown.length === 1 ? "A term never varies, so it teaches" : "Some terms never vary, so they teach"} nothing: ${listed(shown, 4)}.`,
      advice:
        "At 0, usually a pattern never matches, a field is misnamed or a gate never opens: try it on one good reply. At its top, it is learnt or too lenient: tighten it, or drop it.",
    };
  },
};
