import { html, type Markup } from "./markup.js";

const WORDS = {
  Rollout: "One attempt at a task. Its outcome is a success or a failure.",
  Spec: "The rule that gives each rollout its reward. A term is one named part of that reward. The spec “logged” is what training paid.",
  Group:
    "The attempts at one task in one step. Training moves toward those paid above the group's mean (their advantage), so a flat group, paid all alike, teaches nothing. A mixed group has both outcomes.",
  Pair: "A success and a failure of one group. It is inverted if the failure is paid more, and tied if they are paid alike.",
  Mass: "The share of all positive reward that goes to failures. A reward blind to the outcome would give them the failure rate.",
  "P / D":
    "Partial credit: the checks that a rollout passed (P), over the divisor (D) that is set for its family of tasks.",
  "fdr, spr":
    "Two built-in specs. fdr pays P / D, with no cap. spr pays 1 for a success plus P / (P + D), which keeps every failure below every success.",
  Behaviour:
    "A phrase that rises or fades over the run, is paid or punished within groups, or marks the passes that labels dispute. Two shares are those of the run's first and last quarter. A shortcut is one that early successes lacked, and that then spreads and wins.",
  Onset: "The step at which a change in the run began.",
  "95% CI": "The range in which the figure would likely lie on other tasks of this kind.",
};

const SPELLINGS: Readonly<Record<string, string>> = {
  Pair: "pairs?\\b",
  "P / D": "D =|divisor",
  "fdr, spr": "(fdr|spr)\\b",
};

/** Only the words that the page uses. */
export function glossaryOf({ source }: Markup): Markup {
  const text = source.replace(/<[^>]*>/g, " ");
  const isUsed = (word: string): boolean => new RegExp(`\\b(${SPELLINGS[word] ?? word})`, "i").test(text);
  const used = Object.entries(WORDS).filter(([word]) => isUsed(word));
  return html`<section><h2>The words on this page</h2><dl class="facts glossary">
    ${used.map(([word, meaning]) => html`<dt>${word}</dt><dd>${meaning}</dd>`)}
  </dl></section>`;
}
