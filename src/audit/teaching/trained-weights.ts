import { isNamedLikeOutcome } from "../../read/records/outcome-candidates.js";
import { compareText, TOLERANCE } from "../../rollout/values.js";
import { groupsOf } from "../../run/group.js";
import type { NamedValues } from "../../run/named-values.js";
import { oncePerRun, type Run } from "../../run/run.js";
import { fitColumns } from "../investigate/regression.js";
import { centred, fitsAdvantages, rowsWithAdvantage } from "./logged-advantages.js";

const MOST_TERMS_DROPPED = 10;
const MOST_TERMS_FITTED = 30;
const MOST_GROUPS_FITTED = 500;

const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((sum, value, at) => sum + value * b[at]!, 0);

/**
 * Each group has a scale of its own, so least squares takes what the advantages do not explain of the terms to 0,
 * while one more row keeps what they do explain at 1.
 */
function leastSquaresFactors(
  run: Run,
  values: NamedValues,
  terms: readonly number[],
  groups: readonly number[][],
): number[] {
  const usualSize = groups.map((rows) => rows.length).sort((a, b) => a - b)[groups.length >> 1]!;
  // A larger group may be two of the trainer's, with two scales.
  const single = groups.filter((rows) => rows.length <= usualSize);
  const sample = single.filter((_, at) => at % Math.ceil(single.length / MOST_GROUPS_FITTED) === 0);
  const columns = terms.map((term) => {
    let explained = 0;
    const rests = sample.flatMap((rows) => {
      const [x, y] = [
        centred(rows.map((row) => values.valueOf(row, term))),
        centred(rows.map((row) => run.columns.loggedAdvantage.at(row))),
      ];
      const length = Math.sqrt(dot(y, y));
      const along = length > 1e-2 ? dot(x, y) / length : 0;
      explained += along / sample.length;
      return x.map((value, at) => value - (along === 0 ? 0 : (along * y[at]!) / length));
    });
    return Float64Array.from([explained, ...rests]);
  });
  const fit = fitColumns(
    columns,
    columns[0]!.map((_, at) => Number(at === 0)),
    terms.map(() => 0),
  );
  const factors = terms.map((_, at) => fit.weights[fit.terms.indexOf(at)] ?? 0);
  // Advantages show weights only up to scale, so the outcome's term, or else the first, gets a weight of 1.
  const largest = Math.max(...factors.map(Math.abs));
  const paying = [...terms.keys()].filter((at) => Math.abs(factors[at]!) > 1e-4 * largest);
  const unit = Math.abs(factors[paying.find((at) => isNamedLikeOutcome(values.names[terms[at]!]!)) ?? paying[0]!] ?? 1);
  return factors.map((factor) => Number((factor / unit).toFixed(4)) + 0);
}

/** Every way to leave out some of the terms but not all, fewest first. */
function withSomeDropped(count: number): number[][] {
  if (count > MOST_TERMS_DROPPED) return [];
  const factorsAt = (bits: number): number[] => Array.from({ length: count }, (_, term) => (bits >> term) & 1);
  return Array.from({ length: 2 ** count - 2 }, (_, at) => factorsAt(at + 1)).sort((a, b) => dot(b, b) - dot(a, a));
}

/**
 * A factor for each term that needs one other than 1 for every group to fit. An extra column is a likelier cause than
 * other weights, so that is tried first. A term that varies in no group shows nothing of its weight, and keeps it.
 */
function factorsThatFit(run: Run, values: NamedValues, candidates: readonly number[]): Map<number, number> | undefined {
  if (candidates.length < 2 || candidates.length > MOST_TERMS_FITTED) return undefined;
  const groups = Array.from(groupsOf(run), rowsWithAdvantage).filter((rows) => rows.length > 1);
  const variesIn = (rows: number[], term: number): boolean =>
    rows.some((row) => Math.abs(values.valueOf(row, term) - values.valueOf(rows[0]!, term)) > TOLERANCE);
  const terms = candidates.filter((term) => groups.some((rows) => variesIn(rows, term)));
  if (terms.length < 2) return undefined;
  const fits = (factors: number[]): boolean => {
    const rewardOf = (row: number): number =>
      terms.reduce((sum, term, at) => sum + factors[at]! * values.valueOf(row, term), 0);
    return factors.some((factor) => factor > 0) && groups.every((rows) => fitsAdvantages(run, rows, rewardOf));
  };
  const factors =
    [terms.map(() => 1), ...withSomeDropped(terms.length)].find(fits) ??
    [leastSquaresFactors(run, values, terms, groups)].find(fits);
  return factors && new Map(terms.flatMap((term, at) => (factors[at] === 1 ? [] : [[term, factors[at]!]])));
}

/** Each `--weight` that would make the reward fit. */
export function weightsThatFit(run: Run): [name: string, weight: number][] | undefined {
  const terms = [...run.terms.keys()].filter((term) => run.terms[term]!.weight !== 0);
  if (terms.some((term) => run.terms[term]!.weight === null)) return undefined;
  const factors = factorsThatFit(run, run.paid, terms);
  return factors && [...factors].map(([term, factor]) => [run.terms[term]!.name, factor * run.terms[term]!.weight!]);
}

/** The log has the reward's terms, but neither their weights nor their total. */
export function lacksWeights({ columns: { loggedTerms, loggedReward } }: Run): boolean {
  return loggedTerms.exists && !loggedTerms.items.weight.exists && !loggedReward.exists;
}

/** The trainer's weights other than 1, where the log lacks them and its advantages show them. */
export const trainedWeights = oncePerRun((run): Record<string, number> => {
  const { loggedTerms } = run;
  if (!lacksWeights(run) || !run.columns.loggedAdvantage.exists) return {};
  const terms = [...loggedTerms.names.keys()].sort((a, b) => compareText(loggedTerms.names[a]!, loggedTerms.names[b]!));
  // A column that the user dropped may follow a paid term, and would then take a part of its weight.
  const dropped = new Set(run.terms.flatMap(({ name, weight }) => (weight === 0 ? name : [])));
  const kept = terms.filter((term) => !dropped.has(loggedTerms.names[term]!));
  const fitWithout = kept.length < terms.length ? factorsThatFit(run, loggedTerms, kept) : undefined;
  const factors = fitWithout ?? factorsThatFit(run, loggedTerms, terms) ?? [];
  return Object.fromEntries([...factors].map(([term, factor]) => [loggedTerms.names[term]!, factor]));
});
