import { Fact, HAS_OUTCOME } from "../../ledger/marks.js";
import type { LeftOut } from "../../read/notes.js";
import type { UnscoredReason } from "../../reward/scorer.js";
import { placeName } from "../../rollout/errors.js";
import { counted, integer, listed, percent } from "../../rollout/wording.js";
import { Worst } from "../worst.js";
import { exampleAt, type Finder, search, withExamples } from "./evidence.js";
import type { Example } from "./finding.js";

export const noOutcome: Finder = ({ figures: { success_candidates: candidates }, commands }) => {
  if (!candidates) return undefined;
  const shown = candidates.map(({ path, pass_rate }) => `${path} (${percent(pass_rate)} pass)`);
  return {
    code: "no_outcome",
    severity: "warning",
    title: `No rollout says whether it succeeded. ${shown.length > 0 ? `0/1 fields that could be the gate: ${listed(shown)}.` : "No field varies between 0 and 1."}`,
    advice: "Name the strict final gate with --success PATH, or cut a score with --success 'PATH>=1'.",
    next: candidates[0] && commands.withSpec("score", "--success", candidates[0].path),
  };
};

export const noPairs: Finder = ({ figures: { metrics, success_candidates, input } }) => {
  if (metrics.pairs || success_candidates || input.rollouts < 2) return undefined;
  return {
    code: "no_pairs",
    severity: "warning",
    title: metrics.groups ? "No group has both a success and a failure." : "Every rollout is alone in its group.",
    advice: metrics.groups
      ? "Nothing shows how the reward ranks one against the other. Add tasks that the policy sometimes solves."
      : "Training compares rollouts of one task. Sample several for each, or say what groups them with --field task=PATH.",
  };
};

export const missingComponent: Finder = ({ scores, figures }) => {
  const scored = figures.input.rollouts - figures.input.unscored;
  const neverRead = scores.terms.filter((_term, index) => figures.components[index]!.missing === scored);
  if (neverRead.length === 0) return undefined;
  const wanted = neverRead.map(({ name, component: { name: owner, reads, uses } }) => {
    if (name !== owner) return `${name} (a term of ${owner} that is always null)`;
    return `${name} (${uses.includes("checks") ? "a valid ctrf or checks" : listed(reads)})`;
  });
  return {
    code: "missing_component",
    severity: neverRead.some(({ weight }) => weight !== 0) ? "warning" : "info",
    title: `No rollout has the input of ${listed(wanted)}.`,
    advice:
      "What it would pay in training is not in these figures. Correct the path, map the field with --field, or give it weight 0.",
  };
};

function examplesOf(leftOut: readonly LeftOut[], ...kinds: LeftOut["kind"][]): Example[] {
  return kinds.flatMap((wanted) =>
    leftOut
      .filter(({ kind }) => kind === wanted)
      .map(({ file, line, reason }) => ({ id: placeName({ file, line }), file, line, detail: reason })),
  );
}

/** These lines are no rollouts, so they go in the title and not among the examples, which `explain` must take. */
function placesOf(examples: Example[]): string {
  return examples.length === 0
    ? ""
    : `: ${listed(
        examples.map(({ id, detail }) => `${id} (${detail})`),
        3,
      )}`;
}

export const malformedRecords: Finder = ({ ledger: { notes } }) => {
  if (notes.malformed === 0) return undefined;
  const isTorn = notes.leftOut.some(({ kind }) => kind === "torn");
  return {
    code: "malformed_records",
    severity: "warning",
    title: `${counted(notes.malformed, "malformed line was", "malformed lines were")} left out${placesOf(examplesOf(notes.leftOut, "malformed", "torn"))}.`,
    advice: isTorn
      ? "A torn last line means that the run was still being written: audit it again when it ends."
      : "They may hold the worst rollouts. Repair the writer.",
  };
};

export const passedOverFiles: Finder = ({ ledger: { notes } }) => {
  if (notes.passedOver === 0) return undefined;
  const examples = examplesOf(notes.leftOut, "broken", "passed over").map((example) => ({
    ...example,
    id: example.file,
  }));
  return {
    code: "passed_over_files",
    severity: notes.leftOut.some(({ kind }) => kind === "broken") ? "warning" : "info",
    title: `${counted(notes.passedOver, "file was", "files were")} passed over${placesOf(examples)}.`,
    advice: "If one of them holds rollouts, name it as an input, and map its fields with --field and --success.",
  };
};

const REASONS: Record<UnscoredReason, string> = {
  "no input": "nothing for the spec to read",
  "unknown outcome": "an unknown outcome",
  "not finite": "a NaN or infinite value",
};

export const unscoredRollouts: Finder = (evidence) => {
  const { scores, figures, ledger } = evidence;
  const { unscored, rollouts } = figures.input;
  if (unscored === 0) return undefined;
  const counts = new Map<string, number>();
  const first = new Worst();
  for (const row of ledger.groups.order) {
    if (scores.isScored(row)) continue;
    const reason = REASONS[scores.unscoredReasonOf(row)!];
    counts.set(reason, (counts.get(reason) ?? 0) + 1);
    first.offer(row, Number(ledger.rows.has(row, Fact.Failure)));
  }
  return {
    code: "unscored_rollouts",
    severity: unscored > 0.1 * rollouts || counts.has(REASONS["not finite"]) ? "warning" : "info",
    title: `${counted(unscored, "rollout is", "rollouts are")} unscored: ${listed([...counts].map(([reason, count]) => `${integer(count)} with ${reason}`).sort())}.`,
    advice: "They enter no figure here, but a trainer must pay them something. Check what yours does.",
    ...withExamples(
      evidence,
      first.items.map((row) => exampleAt(evidence, row, REASONS[scores.unscoredReasonOf(row)!])),
    ),
  };
};

export const unknownOutcomes: Finder = (evidence) => {
  const { input, success_candidates } = evidence.figures;
  if (success_candidates || input.unaudited === input.unscored) return undefined;
  const { count, examples } = search(evidence, (row) => !evidence.ledger.rows.has(row, HAS_OUTCOME));
  return {
    code: "unknown_outcomes",
    severity: count > 0.1 * input.rollouts ? "warning" : "info",
    title: `${counted(count, "scored rollout has", "scored rollouts have")} no known outcome.`,
    advice:
      "They count in the means and advantages, and as neither success nor failure. If they are failures, log them so.",
    ...withExamples(evidence, examples),
  };
};
