import type { ChalkInstance } from "chalk";
import type { Behaviour, BehaviourExample, BehaviourReport } from "../../behaviours/behaviour.js";
import { clipped } from "../../rollout/wording.js";
import { behaviourFacts, behavioursHeadline, rolloutsRead, searchLimits } from "../behaviours.js";
import { exampleLabel } from "../examples.js";
import { inertCommand, inertText } from "../inert.js";
import { quotedLines } from "./excerpts.js";
import { nextCommand, paintFor, screen, shortened, type TerminalOptions, wrapped } from "./layout.js";

const INDENT = "   ";
const BARS = "▁▂▃▄▅▆▇█";
/** So many behaviours come with their whole phrase and their course. */
const SHOWN_IN_FULL = 3;
const SHORT_PHRASE = 72;
const LONGEST_ID = 48;

function sparkline({ shares }: Behaviour): string[] {
  if (shares.length < 4) return [];
  const most = Math.max(Number.MIN_VALUE, ...shares.map(({ share }) => share));
  const bars = shares.map(({ share }) => BARS[Math.ceil((share / most) * (BARS.length - 1))]).join("");
  return [`${INDENT}step ${shares[0]!.step} ${bars} ${shares.at(-1)!.last_step}`];
}

function exampleLines(example: BehaviourExample, phrase: string | undefined, paint: ChalkInstance): string[] {
  const title = inertText(`${shortened(example.id, LONGEST_ID)}, ${exampleLabel(example)}`);
  if (example.excerpt === undefined || phrase === undefined) return [paint.dim(INDENT + title)];
  return quotedLines(title, example.excerpt, paint, { marks: [phrase], indent: INDENT });
}

function linesOf(behaviour: Behaviour, at: number, paint: ChalkInstance, verbose: boolean): string[] {
  const { phrase, source, formula, examples, is_shortcut } = behaviour;
  const isInFull = verbose || at < SHOWN_IN_FULL;
  const name = phrase === undefined ? `a phrase of the ${source}` : isInFull ? phrase : clipped(phrase, SHORT_PHRASE);
  const shown = verbose ? examples : examples.slice(0, at === 0 || is_shortcut ? 1 : 0);
  return [
    ...wrapped(inertText(name), `${at + 1}. `).map((line) =>
      is_shortcut ? paint.bold.yellow(line) : paint.bold(line),
    ),
    ...wrapped(inertText(behaviourFacts(behaviour).join(" · ")), INDENT),
    ...(isInFull ? sparkline(behaviour) : []),
    ...(verbose && formula ? [`${INDENT}formula: ${inertText(formula)}`] : []),
    ...shown.flatMap((example) => exampleLines(example, phrase, paint)),
  ];
}

/** A numbered list, with the first few in more detail. */
export function behaviourLines(behaviours: readonly Behaviour[], paint: ChalkInstance, verbose = false): string[] {
  return behaviours.flatMap((behaviour, at) => [
    ...(at > 0 && (verbose || at <= SHOWN_IN_FULL) ? [""] : []),
    ...linesOf(behaviour, at, paint, verbose),
  ]);
}

export function behavioursTable(
  report: BehaviourReport,
  options: TerminalOptions & { next?: string | undefined },
): string {
  const paint = paintFor(options);
  const { behaviours, behaviour_search: search, spec } = report;
  const notes = [rolloutsRead(search), ...searchLimits(search, spec !== null)].join(" ");
  return screen(
    [
      ...wrapped(behavioursHeadline(report)).map((line) => paint.bold(line)),
      ...wrapped(notes).map((line) => paint.dim(line)),
    ],
    behaviourLines(behaviours, paint, options.verbose),
    nextCommand(options.next && inertCommand(options.next), "Next: "),
  );
}
