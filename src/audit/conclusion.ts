import { counted, integer, plain } from "../rollout/wording.js";
import type { Report } from "./report.js";

type Basis = Pick<Report, "metrics" | "settings" | "input" | "findings">;

/** The result in a sentence or two, which never reassure without evidence. */
export function conclusionOf(basis: Basis): string {
  const isUntrained = basis.findings.some(({ code }) => code === "untrained_reward");
  return `${isUntrained ? "Training likely used another reward. " : ""}${verdictOf(basis)}`;
}

function verdictOf({ metrics, settings, input, findings }: Basis): string {
  const {
    successes,
    failures,
    pairs,
    inversions,
    ties,
    high_scoring_failures: high,
    all_checks_passed_gate_failed: allPassed,
  } = metrics;
  if (!successes && !failures) return "No outcome is known, so nothing shows whether this reward pays for failure.";
  const problems = [
    inversions && `a failure outranks a success in ${integer(inversions)} of ${counted(pairs ?? 0, "pair")}`,
    ties && !inversions && `a failure ties with a success in ${integer(ties)} of ${counted(pairs ?? 0, "pair")}`,
    high && `${counted(high, "failure scores", "failures score")} ≥ ${plain(settings.threshold)}`,
    allPassed && `${counted(allPassed, "failure")} passed every check`,
    metrics.full_potential_failures && `${counted(metrics.full_potential_failures, "failure")} reached full potential`,
  ].filter(Boolean);
  const listed = problems.length > 1 ? `${problems.slice(0, -1).join(", ")} and ${problems.at(-1)}` : problems[0];
  const has = (code: string): boolean =>
    findings.some((finding) => finding.code === code && finding.severity !== "info");
  if (inversions || ties) return `This reward pays for failure: ${listed}.`;
  if (has("circular_success"))
    return `The reward only repeats the outcome, so a clean result proves nothing${listed ? `; ${listed}` : ""}.`;
  const ranking = pairs
    ? "No failure outranks a success in its group"
    : "No group has both a success and a failure, so the ranking is untested";
  const unaudited = input.unaudited + input.malformed;
  const caveats = [
    listed,
    unaudited > 0.1 * (input.rollouts + input.malformed) && `${counted(unaudited, "record")} could not be audited`,
    has("missing_component") && "a component never found its input",
    has("unpaid_metrics") && "only part of the logged reward was paid",
    has("stray_files") && "some files may not be logs",
    has("lone_rollouts") && "most rollouts are alone in their group",
    !listed && has("outcome_from_checks") && "the outcome comes from the same tests",
    !listed && has("fallback_divisor") && "some divisors are not calibrated",
  ].filter(Boolean);
  if (caveats.length > 0) return `${ranking}${pairs ? ", but" : ";"} ${caveats.join(", and ")}.`;
  return `${ranking}${failures ? `, and no failure scores ≥ ${plain(settings.threshold)}` : ""}.`;
}
