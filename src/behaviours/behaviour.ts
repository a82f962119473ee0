import type { Spot } from "../rollout/ids.js";

export type BehaviourKind = "rising" | "fading" | "paid" | "punished" | "disputed";

export interface BehaviourExample extends Spot {
  readonly id: string;
  readonly task?: string | undefined;
  readonly step?: number | undefined;
  /** The logged outcome. */
  readonly success: boolean | null;
  /** The phrase in its context, with its line breaks. */
  readonly excerpt?: string | undefined;
}

/** The share of the rollouts read, from `step` to `last_step`, that have a phrase. */
export interface SharePoint {
  readonly step: number;
  readonly last_step: number;
  readonly share: number;
}

/** A phrase that tells two sets of rollouts apart. `phrase`, `formula` and each `excerpt` are log text. */
export interface Behaviour {
  /** Verbatim. `score` and `gate` have it only under `showText`. */
  readonly phrase?: string | undefined;
  readonly source: "commands" | "transcript";
  readonly kinds: BehaviourKind[];
  /** Picks the rollouts that have the phrase, in `--define` or `--where`. */
  readonly formula?: string | undefined;
  /** Of all the rollouts read. */
  readonly share: number;
  /** The share in the first and the last quarter of the run; null without steps. In a diff: in the old and the new log. */
  readonly early: number | null;
  readonly late: number | null;
  /** The step at which it starts to rise or fade. */
  readonly onset: number | null;
  /** The mean advantage of its rollouts, in groups where some lack it; null without a spec or such a group. */
  readonly advantage: number | null;
  /** Only if it is `disputed`: its share of the rollouts whose outcome was overturned, and of those where it stands. */
  readonly disputed?: { readonly overturned: number; readonly upheld: number } | undefined;
  /** It is the subject of a `shortcut` finding. */
  readonly is_shortcut: boolean;
  /** Of several runs, the one where it changes most, which `early`, `late`, `onset` and `shares` describe. */
  readonly run?: string | undefined;
  /** At most 30 points, and none without steps. */
  readonly shares: SharePoint[];
  readonly examples: BehaviourExample[];
}

/** A log of fewer groups could show no phrase, however plain. */
export const FEWEST_GROUPS_READ = 12;

/** What the search for behaviours had to go on. */
export interface BehaviourSearch {
  /** The rollouts and groups whose text was read, and the rollouts of the log. */
  readonly rollouts: number;
  readonly groups: number;
  readonly of_rollouts: number;
  readonly characters: number;
  readonly budget: number;
  /** The log has more text than the budget. */
  readonly is_sampled: boolean;
  /** The kinds that this log could have shown. With none, an empty list says nothing. */
  readonly kinds: BehaviourKind[];
  /** Late steps have other tasks than early ones, so only like tasks were compared. */
  readonly tasks_change: boolean;
}

export interface Behaviours {
  /** What rises and is paid comes first, then what rises. */
  readonly behaviours: Behaviour[];
  readonly behaviour_search: BehaviourSearch;
}

/** The result of `behaviours`. It is also the JSON output, key for key. */
export interface BehaviourReport extends Behaviours {
  readonly schema_version: 1;
  readonly inputs: readonly string[];
  /** The name of the spec, if one was given. */
  readonly spec: string | null;
}

/** The same result, with no log text in its behaviours. */
export function withoutPhrases<Result extends { readonly behaviours?: Behaviour[] | undefined }>(
  result: Result,
): Result {
  const behaviours = result.behaviours?.map(({ phrase: _phrase, formula: _formula, examples, ...figures }) => ({
    ...figures,
    examples: examples.map(({ excerpt: _excerpt, ...example }) => example),
  }));
  return { ...result, behaviours };
}
