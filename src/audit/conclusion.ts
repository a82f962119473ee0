import { counted, integer, plain } from "../rollout/wording.js";
import type { Finding } from "./findings/finding.js";
import { FINDINGS } from "./findings/index.js";
import type { Report } from "./report.js";
import type { Unaudited } from "./unaudited.js";

type Basis = Pick<Report, "metrics" | "settings" | "findings"> & { readonly unaudited: Unaudited };

/** The gravest finding, then whatever puts the audit in doubt or is left untested. It reassures only if there is none. */
export function conclusionOf(basis: Basis): string {
  const serious = basis.findings.filter(({ severity }) => severity !== "info");
  const faults = serious.filter(({ code }) => FINDINGS[code].doubt === undefined);
  const leading = faults.find(({ code }) => FINDINGS[code].leadsConclusion);
  const gravest = faults.find((finding) => finding !== leading && (!leading || finding.severity === "error"));
  const sentences = [
    ...(leading ? [leading.title] : []),
    ...serious.flatMap((finding) =>
      finding === gravest ? sentenceFor(finding, basis) : (FINDINGS[finding.code].doubt ?? []),
    ),
    ...(faults.length > 0 ? [] : basis.findings.flatMap(({ code }) => FINDINGS[code].caveat ?? [])),
  ];
  return [...new Set(sentences)].join(" ") || withoutFindings(basis);
}

function sentenceFor({ code, title }: Finding, basis: Basis): string {
  return code === "inversions" || code === "ties" ? misranking(basis) : title;
}

function misranking({ metrics, settings, findings }: Basis): string {
  const { pairs, inversions, ties, all_checks_passed_gate_failed: allPassed } = metrics;
  const isHighAFault = findings.some(({ code, severity }) => code === "high_scoring_failures" && severity === "error");
  const high = isHighAFault && metrics.high_scoring_failures;
  const ofPairs = `${integer(inversions || ties!)} of ${counted(pairs!, "pair")}`;
  const problems = [
    `a failure ${inversions ? "outranks" : "ties with"} a success in ${ofPairs}`,
    high && `${counted(high, "failure scores", "failures score")} ≥ ${plain(settings.threshold)}`,
    allPassed && `${counted(allPassed, "failure")} passed every check`,
    metrics.full_potential_failures && `${counted(metrics.full_potential_failures, "failure")} reached full potential`,
  ].filter(Boolean);
  const listed = problems.length > 1 ? `${problems.slice(0, -1).join(", ")} and ${problems.at(-1)}` : problems[0];
  return `This reward pays for failure: ${listed}.`;
}

function withoutFindings({ metrics, settings, unaudited }: Basis): string {
  if (!metrics.pairs) return FINDINGS[metrics.successes || metrics.failures ? "no_pairs" : "no_outcome"].caveat!;
  const ranking = "No failure outranks a success in its group";
  if (unaudited.share > 0.1) return `${ranking}, but ${counted(unaudited.count, "record")} could not be audited.`;
  return metrics.high_scoring_failures
    ? `${ranking}.`
    : `${ranking}, and no failure scores ≥ ${plain(settings.threshold)}.`;
}
