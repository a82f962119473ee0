// The words for behaviours that every output shares. None of them is escaped.
import { type Behaviour, type BehaviourSearch, type Behaviours, FEWEST_GROUPS_READ } from "../behaviours/behaviour.js";
import { clipped, counted, decimal, integer, percent } from "../rollout/wording.js";

const PHRASE_IN_ANSWER = 60;
const BEHAVIOURS_IN_ANSWER = 3;

/** In whole percent, but never 0% or 100% unless it is exactly that. */
export function roughShare(share: number): string {
  const whole = Math.round(100 * share);
  return (whole === 0 || whole === 100) && whole !== 100 * share ? percent(share) : `${whole}%`;
}

function movement({ share, early, late, onset, kinds }: Behaviour): string {
  const moves = early !== null && late !== null && (kinds.includes("rising") || kinds.includes("fading"));
  if (!moves) return `in ${roughShare(share)} of rollouts`;
  return `${roughShare(early)} → ${roughShare(late)}${onset === null ? " of rollouts" : ` from step ${onset}`}`;
}

/** Its kinds and figures, without the phrase. */
export function behaviourFacts(behaviour: Behaviour): string[] {
  const { kinds, advantage, run, is_shortcut, disputed } = behaviour;
  const isAboutPay = advantage !== null && (kinds.includes("paid") || kinds.includes("punished"));
  return [
    `${is_shortcut ? "shortcut: " : ""}${kinds.join(", ")}`,
    `${movement(behaviour)}${run ? ` in ${run}` : ""}`,
    ...(disputed
      ? [`in ${roughShare(disputed.overturned)} of the disputed, ${roughShare(disputed.upheld)} of the rest`]
      : []),
    ...(isAboutPay ? [`advantage ${advantage > 0 ? "+" : ""}${decimal(advantage)}`] : []),
  ];
}

export function rolloutsRead({ rollouts, groups, of_rollouts, budget, is_sampled }: BehaviourSearch): string {
  const inGroups = `in ${counted(groups, "group")}`;
  if (rollouts === of_rollouts) return `Read the text of all ${counted(rollouts, "rollout")}, ${inGroups}.`;
  const why = is_sampled
    ? `within a budget of ${budget / 1e6} million characters`
    : "as the others have none that can be read";
  return `Read the text of ${integer(rollouts)} of ${counted(of_rollouts, "rollout")}, ${inGroups}, ${why}.`;
}

/** What the log lacked for a search, if it allowed none. */
function lack({ characters, groups, of_rollouts, rollouts, kinds }: BehaviourSearch): string | undefined {
  if (kinds.length > 0) return undefined;
  if (characters === 0) return "replies";
  if (groups >= FEWEST_GROUPS_READ) return "steps, or groups whose rewards differ";
  return `${rollouts < of_rollouts ? "replies in " : ""}${FEWEST_GROUPS_READ} groups or more`;
}

export function behavioursHeadline({ behaviours, behaviour_search: search }: Behaviours): string {
  if (lack(search)) return `Nothing could be compared: that needs ${lack(search)}.`;
  if (behaviours.length === 0) return "No behaviour stands out.";
  const shortcuts = behaviours.filter(({ is_shortcut }) => is_shortcut).length;
  const ofThem = shortcuts === 0 ? "" : `, and ${counted(shortcuts, "looks like a shortcut", "look like shortcuts")}`;
  return `${counted(behaviours.length, "behaviour stands", "behaviours stand")} out${ofThem}.`;
}

/** What was not looked for, and why. */
export function searchLimits({ kinds, tasks_change }: BehaviourSearch, hasSpec: boolean): string[] {
  const unpaid = hasSpec
    ? "No group's rewards differ, so nothing is paid."
    : "Add --spec logged to see what is paid, and to test for shortcuts.";
  return [
    ...(kinds.length === 0 || kinds.includes("rising") ? [] : ["Nothing can rise or fade without steps to compare."]),
    ...(kinds.includes("paid") || (kinds.length === 0 && hasSpec) ? [] : [unpaid]),
    ...(tasks_change ? ["The tasks change over the run, so only like tasks were compared."] : []),
  ];
}

function brief(behaviour: Behaviour): string {
  const { phrase, kinds, source, early, late } = behaviour;
  const name = phrase === undefined ? `a phrase of the ${source}` : `"${clipped(phrase, PHRASE_IN_ANSWER)}"`;
  const moves = early !== null && late !== null && behaviour.onset !== null;
  return `${name} ${kinds.join(", ")}${moves ? ` (${roughShare(early)} → ${roughShare(late)})` : ""}`;
}

/** The answer to the question of `score`: whether it stays open, and then its parts, the weightiest first. */
export function behaviourAnswer(report: Partial<Behaviours>): [standing: "open" | "plain", ...parts: string[]] {
  const { behaviours, behaviour_search: search } = report;
  if (behaviours === undefined || search === undefined) return ["open", "not looked for: --no-behaviours"];
  if (lack(search)) return ["open", `needs ${lack(search)}`];
  if (behaviours.length === 0) return ["plain", `no phrase stands out in ${counted(search.rollouts, "rollout")}`];
  return ["plain", ...behaviours.slice(0, BEHAVIOURS_IN_ANSWER).map(brief)];
}
