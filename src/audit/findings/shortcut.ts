import type { SharePoint } from "../../behaviours/behaviour.js";
import type { Described } from "../../behaviours/describe.js";
import { searchOf } from "../../behaviours/search.js";
import { percent, quoted } from "../../rollout/wording.js";
import { type Draft, type Evidence, exampleAt, type FindingKind, type FoundExample } from "./evidence.js";

function examplesOf({ run }: Evidence, { shown, shortcut }: Described): FoundExample[] {
  const after = shown.map(({ row }): FoundExample => ({ ...exampleAt(run, row, "has the phrase"), period: "after" }));
  const row = shortcut?.earlySuccess?.row;
  return row === undefined ? after : after.toSpliced(1, 0, { ...exampleAt(run, row, "lacks it"), period: "before" });
}

function shareIn({ step, last_step, share }: SharePoint): string {
  return `${percent(share)} (${step === last_step ? `step ${step}` : `steps ${step}–${last_step}`})`;
}

// The gate prints these words, so they hold no generated text.
function draftOf(evidence: Evidence, described: Described): Draft[] {
  const { behaviour, shortcut, course } = described;
  if (shortcut === undefined) return [];
  const { source, onset, run } = behaviour;
  const wins = shortcut.by === "outcome" ? "succeed" : "are best paid";
  const inFamily = shortcut.family ? ` in the family ${quoted(shortcut.family)}` : "";
  const rivals = shortcut.rivals === "siblings" ? "their siblings" : shortcut.rivals;
  return [
    {
      severity: "warning",
      title: `A possible shortcut spreads from step ${onset}: a phrase of the ${source} goes from ${shareIn(course!.early)} to ${shareIn(course!.late)}. ${percent(shortcut.wins)} of its rollouts${inFamily} ${wins}, against ${percent(shortcut.rivalWins)} of ${rivals}.`,
      advice:
        "Early successes did without it, so it may fool the grader. The log cannot prove that: read the examples, and if they are honest, pass --allow shortcut.",
      next: evidence.commands.withSpec("behaviours"),
      run: run ?? evidence.figures.trends[0]?.run ?? null,
      onset: onset!,
      examples: examplesOf(evidence, described),
    },
  ];
}

export const shortcut: FindingKind = {
  topic: "behaviour",
  brief: (_, finding) => `step ${finding?.onset}: a shortcut spreads`,
  needs: [
    { what: "a run without --no-behaviours", isMet: (_, run) => run.sample !== undefined },
    {
      what: "replies, steps, and groups whose rewards differ",
      isMet: (_, run) => {
        const kinds = searchOf(run)?.result.behaviour_search.kinds ?? [];
        return kinds.includes("rising") && kinds.includes("paid");
      },
    },
  ],
  find: (evidence) => searchOf(evidence.run)?.described.flatMap((own) => draftOf(evidence, own)),
  gate: { from: "warning", verdict: "inconclusive" },
  leadsConclusion: true,
};
