import { FALLBACK_DIVISOR, specUses } from "../../reward/spec.js";
import { sumOf } from "../../rollout/collections.js";
import { counted, listed, plain } from "../../rollout/wording.js";
import type { Run } from "../../run/run.js";
import { NO_LABEL } from "../measure/summaries.js";
import { type FindingKind, type Matches, search } from "./evidence.js";
import { DIVISOR, REPORTS } from "./needs.js";

/** The rollouts whose checks were divided by the fallback. */
export function withFallback(run: Run): Matches {
  const {
    spec,
    columns: { family, report },
  } = run;
  if (!specUses(spec, "divisor") || !report.exists) return { count: 0, examples: [] };
  const isListed = Array.from({ length: family.texts.count }, (_, name) =>
    spec.divisors?.byFamily.has(family.texts.at(name)),
  );
  // Most often every family is listed, and then only a rollout without one can match.
  if (isListed.slice(1).every(Boolean) && family.exists && !family.values.includes(0))
    return { count: 0, examples: [] };
  return search(run, (row) => !isListed[family.numberAt(row)] && run.hasReport(row));
}

export const fallbackDivisor: FindingKind = {
  needs: [DIVISOR, REPORTS],
  isAboutRanking: true,
  gate: {
    from: "info",
    verdict: "inconclusive",
    // A lookup that leaves most rollouts to the stock fallback is as good as none.
    when({ families, input }, { spec, bounds }) {
      const covered = sumOf(families, (family) => (family.is_fallback ? 0 : family.rollouts));
      const isStock = (spec.divisors?.fallback ?? FALLBACK_DIVISOR) === FALLBACK_DIVISOR;
      return isStock && covered < (input.rollouts - input.unscored) / 2 && !bounds.successDominates;
    },
  },
  find({ run, commands, figures }) {
    const { divisors } = run.spec;
    const { count, examples } = withFallback(run);
    if (count === 0) return undefined;
    const { exists } = run.columns.family;
    const unlisted = figures.families
      .filter(({ name, is_fallback }) => is_fallback && name !== NO_LABEL)
      .map(({ name }) => name);
    const tasks = new Set(examples.map(({ task, id }) => task ?? id));
    const inLookup =
      unlisted.length > 0
        ? `the lookup does not list ${listed(unlisted, 3)}`
        : `no family is known for ${listed(tasks, 2)}`;
    const cause = !exists ? "the input has no families" : divisors ? inLookup : "no --divisors given";
    // Without a table of families, each task can be its own.
    const families = exists ? [] : run.columns.task.exists ? ["--field", "family=task"] : ["--field", "family=PATH"];
    return {
      // Where success dominates, a divisor changes how much partial credit there is and never the ranking.
      severity: run.bounds.successDominates && divisors ? "info" : "warning",
      title: `${counted(count, "rollout")} got the fallback divisor ${plain(divisors?.fallback ?? FALLBACK_DIVISOR)}: ${cause}.`,
      advice: `A divisor far above a task's number of checks makes any reward look harmless. ${exists && (unlisted.length > 0 || !divisors) ? "Calibrate" : "Assign families with --families FILE (CSV task,family), calibrate"} a lookup, and pass it with --divisors.`,
      next: commands.calibrate(...families, "--out", divisors ? "new-divisors.yaml" : "divisors.yaml"),
      examples,
    };
  },
};
