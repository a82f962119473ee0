import { ctrf } from "../../read/formats/ctrf.js";
import { FORMATS } from "../../read/formats/index.js";
import type { SpecComponent } from "../../reward/spec.js";
import type { Run } from "../../run/run.js";
import type { Evidence, FindingKind } from "./evidence.js";
import { OUTCOME, REPORTS } from "./needs.js";

const TITLE = "The outcome comes from the tests that the reward counts, so a clean ranking is expected.";
const ROUNDING = 0.005 + 1e-9;

/** Whether an outcome read from this place is "every check passed" by definition. */
export function isAllChecks(origin: string): boolean {
  return origin.trim() === ctrf.successRule || origin === ctrf.takes.success;
}

const ranksCleanly = ({ figures: { metrics } }: Evidence): boolean => !metrics.inversions && !metrics.ties;

/** Nothing pays but credit for passed checks. */
function paysChecksAlone(run: Run): boolean {
  return payingOf(run).every(({ checkInputs }) => checkInputs !== undefined);
}

function payingOf({ terms }: Run): SpecComponent[] {
  return terms.filter(({ weight }) => weight !== 0).map(({ component }) => component);
}

/** `all-checks` is the share of passed checks cut at 1, so that share cannot be audited against it. */
export function cutsPassedShare(evidence: Evidence): boolean {
  const { run, outcomeSources } = evidence;
  if (![...outcomeSources.keys()].some(isAllChecks) || !ranksCleanly(evidence)) return false;
  const inputs = payingOf(run).flatMap(({ checkInputs }) => checkInputs ?? []);
  return (inputs.includes("ran") && !inputs.includes("divisor") && paysChecksAlone(run)) || equalsPassedShare(run);
}

/** Every reward is the share of passed checks, as a logged reward can be. The log may have rounded it. */
function equalsPassedShare(run: Run): boolean {
  const { reward, passed, ran, listed } = run.columns;
  const isShare = (row: number): boolean =>
    [ran, listed].some((all) => Math.abs(reward.at(row) - passed.at(row) / all.at(row)) <= ROUNDING);
  const usesDivisor = payingOf(run).some(({ uses }) => uses.includes("divisor"));
  return (
    !usesDivisor && ran.exists && run.rollouts.every((row) => !run.isScored(row) || ran.at(row) === 0 || isShare(row))
  );
}

/** Milder than `circular_success`: the outcome was logged on its own, or the reward's scale is still put to the test. */
export const outcomeFromChecks: FindingKind = {
  topic: "truth",
  brief: () => "the outcome comes from the same tests",
  needs: [REPORTS, OUTCOME],
  isAboutRanking: true,
  caveat: TITLE,
  find(evidence) {
    const restsOnChecks = (origin: string): boolean =>
      isAllChecks(origin) ||
      FORMATS.some(({ isOutcomeFromChecks, takes }) => isOutcomeFromChecks && takes.success === origin);
    const { reports, metrics } = evidence.figures;
    if (reports.valid === 0 || !metrics.pairs || ![...evidence.outcomeSources.keys()].some(restsOnChecks))
      return undefined;
    if (!ranksCleanly(evidence) || !paysChecksAlone(evidence.run) || cutsPassedShare(evidence)) return undefined;
    return {
      severity: "info",
      title: TITLE,
      advice:
        "A rollout that games those tests counts as a success here. To test the ranking, judge a sample with --labels, or name an outcome that the policy cannot see with --success.",
    };
  },
};
