import type { Example } from "../audit/findings/finding.js";
import { type Place, placeName } from "../rollout/errors.js";
import { spansOf } from "../rollout/excerpt.js";

const MOST_MARKED = 200;

export const WITHOUT_PHRASES = "Phrases are log text, so they appear only under `--show-text`.";

export function outcomeName(success: boolean | null): string {
  return success === null ? "unknown" : success ? "success" : "failure";
}

/** Such as "before the onset, step 12, success". */
export function exampleLabel({ period, step, success }: Pick<Example, "period" | "step" | "success">): string {
  const outcome = success === null ? "outcome unknown" : success !== undefined && outcomeName(success);
  return [period && `${period} the onset`, step !== undefined && `step ${step}`, outcome].filter(Boolean).join(", ");
}

/** A finding's rollout from before its onset and its worst from after, if it has both; and the rest of its examples. */
export function beforeAndAfter(examples: readonly Example[]): { pair: Example[]; others: Example[] } {
  const [before, after] = ["before", "after"].map((wanted) => examples.find(({ period }) => period === wanted));
  const pair = before && after ? [before, after] : [];
  return { pair, others: examples.filter((example) => !pair.includes(example)) };
}

/** Rollouts without an id of their own are named after their place. */
export function placeUnlessInId(rollout: Place & { readonly id: string }): string {
  const place = placeName(rollout);
  return place.startsWith(rollout.id) || rollout.id.startsWith(place) ? "" : place;
}

/** The text in parts, of which every second is one of the marks. */
export function splitAtMarks(text: string, marks: readonly string[] = []): string[] {
  const edges = [0, ...spansOf(text, marks, MOST_MARKED).flat()];
  return edges.map((edge, at) => text.slice(edge, edges[at + 1]));
}
