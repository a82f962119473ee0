import { clipped, decimal } from "../../rollout/wording.js";
import type { Run } from "../../run/run.js";
import { type Course, coursesOf } from "../course/courses.js";
import type { Fault } from "../course/fault.js";
import { withLikelyOutcome } from "../course/likely-outcome.js";
import type { Timeline } from "../course/timeline.js";
import { differencesFromLog } from "../gate/logged-reward.js";
import type { Draft, Evidence, FindingKind } from "./evidence.js";
import { describePeriods, examplesAround } from "./onset.js";

/** A kind of finding about the course of a run. */
interface CourseKind<Found extends Fault> extends Required<Pick<FindingKind, "brief" | "needs">> {
  detect(timeline: Timeline): Found | undefined;
  /** What happened. It follows the words "From step 20, ". */
  title(fault: Found, course: Course): string;
  advice(fault: Found): string;
  /** Ranks the rollouts of the faulty steps as examples. NaN leaves one out. */
  badness(fault: Found, run: Run, course: Course): (row: number) => number;
}

const WHAT_IF =
  "Another reward trained this run, so a repaired spec may only be showing that damage, which --allow waives.";

export const termName = (component: string): string => `\`${clipped(component, 80)}\``;

/** What a term paid each row; NaN where the row lacks it. */
export function payOf({ parts }: Run, component: string): (row: number) => number {
  const name = parts.names.indexOf(component);
  return (row) => {
    const item = parts.itemOf(row, name);
    return item < 0 ? Number.NaN : parts.valueAt(item);
  };
}

/** Judges each run apart. */
export function courseFinding<Found extends Fault>(kind: CourseKind<Found>): FindingKind {
  function draftOf({ run, courses, figures }: Evidence, course: Course, fault: Found): Draft {
    const { severity, onset, component, periods } = fault;
    const pay = component === undefined ? undefined : payOf(run, component);
    const note = (row: number): string | undefined =>
      pay && !Number.isNaN(pay(row)) ? `${component} ${decimal(pay(row))}` : undefined;
    // People label mostly passes, so the sample's success rate is not the run's.
    const isSample = "success" in fault && run.isLabelled && figures.input.unknown_outcome > 0;
    const ofRun = courses.length > 1 && course.name !== null ? ` of ${course.name}` : "";
    return {
      severity,
      title: `From step ${onset}${ofRun}, ${kind.title(fault, course)}${isSample ? ", among the labelled rollouts" : ""}.`,
      advice: differencesFromLog(run, figures) > 0 ? `${WHAT_IF} ${kind.advice(fault)}` : kind.advice(fault),
      run: course.name,
      onset,
      component,
      periods: describePeriods(course, periods, component),
      examples: examplesAround(run, course, periods, kind.badness(fault, run, course), note),
    };
  }

  return {
    topic: "course",
    brief: kind.brief,
    needs: kind.needs,
    gate: { from: "error", verdict: "fail" },
    find: (evidence) =>
      evidence.courses.flatMap((course) => {
        const fault = kind.detect(course.timeline);
        return fault ? draftOf(evidence, course, fault) : [];
      }),
  };
}

interface Guess extends Pick<Evidence, "run" | "courses"> {
  readonly name: string;
}

/** A guess takes a pass over the run, so the findings of one audit share it. */
const guesses = new WeakMap<Evidence, Guess | undefined>();

function guessOf({ run, figures: { success_candidates, steps } }: Evidence): Guess | undefined {
  const likely = success_candidates && steps.length > 1 ? withLikelyOutcome(run) : undefined;
  return likely && { ...likely, courses: coursesOf(likely.run) };
}

/** Most trainers log no outcome, only a term such as `correct`. A guess is enough for a warning, and fails no gate. */
export function orByLikelyOutcome(kind: FindingKind): FindingKind {
  return {
    ...kind,
    find(evidence) {
      if (!guesses.has(evidence)) guesses.set(evidence, guessOf(evidence));
      const guess = guesses.get(evidence);
      if (!guess) return kind.find(evidence);
      const { name } = guess;
      const offered = evidence.figures.success_candidates!.find(
        ({ path }) => path === name || path.endsWith(`.${name}`),
      )?.path;
      return [kind.find({ ...evidence, run: guess.run, courses: guess.courses }) ?? []].flat().map((draft) => ({
        ...draft,
        severity: "warning",
        title: `${draft.title.slice(0, -1)}, if ${termName(offered ?? name)} is the outcome.`,
        next: offered && evidence.commands.withSpec("score", "--success", offered),
      }));
    },
  };
}
