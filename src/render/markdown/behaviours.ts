import type { Behaviour, BehaviourReport } from "../../behaviours/behaviour.js";
import { behaviourFacts, behavioursHeadline, rolloutsRead, roughShare, searchLimits } from "../behaviours.js";
import { exampleLabel, WITHOUT_PHRASES } from "../examples.js";
import { logsOf } from "../inputs.js";
import { stepsLabel } from "../trends.js";
import { command, folded, page, prose, quoted, table, text } from "./blocks.js";

function blocksOf(behaviour: Behaviour, at: number): string[] {
  const { phrase, source, formula, shares, examples } = behaviour;
  const marks = phrase === undefined ? [] : [phrase];
  const rows = shares.map((point) => [stepsLabel(point), roughShare(point.share)]);
  const quotes = examples.flatMap((example) => [
    `- ${text([example.id, exampleLabel(example)].filter(Boolean).join(", "))}`,
    ...(example.excerpt === undefined ? [] : [quoted(example.excerpt, marks)]),
  ]);
  return [
    `**${at + 1}. A phrase of the ${source}**: ${text(behaviourFacts(behaviour).join(" · "))}`,
    ...marks.map((mark) => quoted(mark)),
    ...(rows.length > 0 ? folded("Its share by step", table({ head: ["step", "share"], rows })) : []),
    ...folded("Examples", [
      ...quotes,
      ...(formula === undefined ? [] : ["For `--where` or `--define`:", quoted(formula)]),
    ]),
  ];
}

export function behaviourBlocks(behaviours: readonly Behaviour[]): string[] {
  const lacksPhrases = behaviours.some(({ phrase }) => phrase === undefined);
  return [...(lacksPhrases ? [prose(WITHOUT_PHRASES)] : []), ...behaviours.flatMap(blocksOf)];
}

/** `next` is the command that opens the first behaviour's rollouts. */
export function behavioursMarkdown(report: BehaviourReport, next: string | undefined): string {
  const { behaviours, behaviour_search: search, spec } = report;
  return page([
    `## ${text(behavioursHeadline(report))}`,
    text([logsOf(report), ...(spec === null ? [] : [`spec ${spec}`])].join(" · ")),
    text([rolloutsRead(search), ...searchLimits(search, spec !== null)].join(" ")),
    ...behaviourBlocks(behaviours),
    // The command holds the phrase.
    ...command(behaviours[0]?.phrase === undefined ? undefined : next),
  ]);
}
