import { isNamedLikeOutcome } from "../../read/records/outcome-candidates.js";
import { TOLERANCE } from "../../rollout/values.js";
import { listed, plain } from "../../rollout/wording.js";
import type { NamedValues } from "../../run/named-values.js";
import type { Run } from "../../run/run.js";
import { isLoggedTotal, type RunTerm } from "../../run/terms.js";
import { loggedValuesAt } from "../course/likely-outcome.js";
import { FEWEST_FOR_ERROR } from "./each-run.js";
import type { Evidence, FindingKind } from "./evidence.js";
import { isPaidAlike, TERMS } from "./needs.js";
import { FEWEST_CASES, severityOfCases } from "./widespread.js";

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

/** A part of the reward that is the same on every rollout. */
interface Constant {
  readonly name: string;
  readonly value: number;
}

/** Some tools log reward functions as metrics, with no weights. Many are only watched, but these are meant to be met. */
function rewardMetrics({ loggedMetrics, parts }: Run): string[] {
  const isMeantToBeMet = (name: string): boolean => /format/i.test(name) || isNamedLikeOutcome(name);
  return loggedMetrics.names.filter(
    (name) => /reward/i.test(name) && isMeantToBeMet(name) && !parts.names.includes(name),
  );
}

function deadMetrics(run: Run, scored: number): Constant[] {
  const watched = rewardMetrics(run);
  if (watched.length === 0) return [];
  return [...constantsOf(run, run.loggedMetrics, scored)]
    .map(([name, value]) => ({ name: run.loggedMetrics.names[name]!, value }))
    .filter(({ name, value }) => value === 0 && watched.includes(name));
}

function constantTerms({ run, figures: { metrics, components }, scored }: Evidence): Constant[] {
  const { parts, paid, terms } = run;
  const isIdle = ([name, value]: [number, number]): boolean => {
    if (parts !== paid) return true;
    // Credit that is counted from checks is equal on a few rollouts by chance.
    if (value !== 0 && terms[name]!.component.uses.length > 0 && scored < FEWEST_CASES) return false;
    return (
      shouldVary(terms[name]!) &&
      components[name]!.missing < scored &&
      !(isLoggedTotal(terms[name]!) && (value !== 0 || metrics.groups))
    );
  };
  return [...constantsOf(run, parts, scored)]
    .filter(isIdle)
    .map(([name, value]) => ({ name: parts.names[name]!, value }));
}

/** The term that should tell right from wrong, with its score before any weight, if it never reaches 1 and no other does its job. */
function stuckOutcome(run: Run, constants: readonly Constant[]): Constant | undefined {
  const paying = run.parts.names.filter((_, term) => run.parts !== run.paid || run.terms[term]!.weight !== 0);
  const named = [...paying, ...rewardMetrics(run)].filter(isNamedLikeOutcome);
  const scores = named.map((name) => {
    const paid = constants.find((constant) => constant.name === name)?.value;
    if (paid === undefined) return Number.NaN;
    const logged = loggedValuesAt(run, name);
    const row = logged && run.rollouts.find((own) => run.isScored(own) && !Number.isNaN(logged(own)));
    // A formula's term can hide its weight, so only its 0 is sure to be below 1.
    return row === undefined ? (paid === 0 ? 0 : Number.NaN) : logged!(row);
  });
  const isStuck = named.length > 0 && scores.every((score) => score < 1 - TOLERANCE);
  return isStuck ? { name: named[0]!, value: scores[0]! } : undefined;
}

/** A misnamed field, a pattern that never matches and a judge that always errs all look like an honest constant. */
export const idleComponent: FindingKind = {
  dependsOnLevel: true,
  topic: "grading",
  brief: () => "a term never varies",
  needs: [{ ...TERMS, isMet: (figures, run) => TERMS.isMet(figures, run) || rewardMetrics(run).length > 0 }],
  gate: { from: "error", verdict: "fail" },
  find(evidence) {
    const { run, figures, scored } = evidence;
    const constants = [...constantTerms(evidence), ...deadMetrics(run, scored)];
    const stuck = scored >= FEWEST_FOR_ERROR ? stuckOutcome(run, constants) : undefined;
    // Where nothing varies, only a term that never pays stands out.
    const others = constants.filter(
      ({ name, value }) => name !== stuck?.name && (value === 0 || !isPaidAlike(figures)),
    );
    const shown = [...(stuck ? [stuck] : []), ...others].map(({ name, value }) => `${name} is always ${plain(value)}`);
    if (stuck)
      return {
        severity: "error",
        title: `Nothing pays for being right: ${listed(shown, 4)}.`,
        advice:
          "Run that grader on a reply that you know to be right: its pattern may never match, or a fallback may hide its errors. If it pays that one, add easier tasks.",
      };
    if (shown.length === 0) return undefined;
    return {
      // A penalty that is never due is the healthy case.
      severity: others.every(({ name, value }) => value === 0 && /penalt/i.test(name))
        ? "info"
        : severityOfCases(scored),
      title: `${shown.length === 1 ? "A term never varies, so it teaches" : "Some terms never vary, so they teach"} nothing: ${listed(shown, 4)}.`,
      advice:
        "At 0, try it on one good reply: a pattern may never match, or a field be misnamed. At its top, it is learnt or too lenient: tighten it, or drop it.",
    };
  },
};
