import type { Behaviour, BehaviourExample, BehaviourReport, Behaviours } from "../../behaviours/behaviour.js";
import { counted } from "../../rollout/wording.js";
import { behaviourFacts, behavioursHeadline, rolloutsRead, searchLimits } from "../behaviours.js";
import { exampleLabel, WITHOUT_PHRASES } from "../examples.js";
import { logsOf } from "../inputs.js";
import { badge, commandBlock, disclosure, facts, prose } from "./blocks.js";
import { behaviourPanel } from "./charts/course.js";
import { stepCharts } from "./charts/steps.js";
import { quoted } from "./excerpts.js";
import { type Content, html, type Markup, note, shortText } from "./markup.js";
import { type Lead, page } from "./page.js";

function exampleBlock(example: BehaviourExample, phrase: string | undefined): Content {
  const { id, task, excerpt } = example;
  const where = [exampleLabel(example), task && `task ${shortText(task)}`].filter(Boolean).join(" · ");
  return [
    note(html`<code>${shortText(id)}</code> ${where}`),
    excerpt !== undefined && excerpt !== phrase && quoted(excerpt, phrase === undefined ? [] : [phrase]),
  ];
}

function behaviourCard(behaviour: Behaviour, at: number): Markup {
  const { phrase, source, formula, is_shortcut, examples } = behaviour;
  const [first, ...others] = examples.map((example) => exampleBlock(example, phrase));
  const more = [others, formula !== undefined && [note("For --where or --define:"), quoted(formula)]];
  return html`<section class="card behaviour"><div>
    <h3>${String(at + 1)}. ${phrase === undefined ? "A phrase" : "This phrase"} of the ${source}
    ${is_shortcut && badge("doubt", "shortcut")}</h3>
    ${phrase !== undefined && quoted(phrase, [phrase])}
    <p>${behaviourFacts(behaviour).join(" · ")}</p>
    ${first}
    ${disclosure(counted(others.length, "more example") + (formula === undefined ? "" : ", and its formula"), more)}
  </div>${stepCharts([behaviourPanel(behaviour)])}</section>`;
}

export function behaviourCards(behaviours: readonly Behaviour[]): Content {
  const lacksPhrases = behaviours.some(({ phrase }) => phrase === undefined);
  return behaviours.length > 0 && [lacksPhrases && note(prose(WITHOUT_PHRASES)), behaviours.map(behaviourCard)];
}

/** The behaviours of an audit, if it found any. */
export function behaviourSection({ behaviours = [], behaviour_search: search }: Partial<Behaviours>): Content {
  return search && behaviours.length > 0 && [behaviourCards(behaviours), note(rolloutsRead(search))];
}

function standingOf({ behaviours, behaviour_search }: Behaviours): Pick<Lead, "tone" | "label"> {
  if (behaviours.some(({ is_shortcut }) => is_shortcut)) return { tone: "doubt", label: "Read the examples" };
  return behaviour_search.kinds.length > 0
    ? { tone: "plain", label: "Behaviours" }
    : { tone: "doubt", label: "Untested" };
}

/** `next` is the command that opens the first behaviour's rollouts. */
export function behavioursHtml(report: BehaviourReport, next: string | undefined): string {
  const { behaviours, behaviour_search: search, spec } = report;
  const below = facts({
    Log: [logsOf(report), ...(spec === null ? [] : [`spec ${spec}`])],
    Search: [[rolloutsRead(search), ...searchLimits(search, spec !== null)].join(" ")],
  });
  return page({ ...standingOf(report), headline: behavioursHeadline(report), below }, [
    behaviourCards(behaviours),
    // The command holds the phrase.
    behaviours[0]?.phrase !== undefined && commandBlock(next),
  ]);
}
