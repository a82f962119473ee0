import type { RolloutColumns } from "./rollout-columns.js";

/** What tells one rollout of a batch from another. The task, the text and the id are hashes. */
interface Traits {
  readonly task: number;
  readonly text: number;
  readonly advantage: number | undefined;
  /** The logged reward, and the logged terms in any order. */
  readonly rewards: readonly (readonly [name: string, value: number])[];
  /** Only if the log names the rollout. */
  readonly id: number | undefined;
}

function hashOfRewards(rewards: Traits["rewards"]): number {
  let sum = 0;
  for (const [name, value] of rewards) {
    let hash = Math.round(1e6 * value) + 1;
    for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
    sum = (sum + hash) | 0;
  }
  return sum;
}

/** Sums of hashes, so that the order of a step's rollouts does not matter. */
class StepPrint {
  private rollouts = 0;
  private texts = 0;
  private pairings = 0;
  private firstText: number | undefined;
  private hasSeveralTexts = false;
  private ids: Set<number> | undefined;

  add({ task, text, advantage = 0, rewards, id }: Traits): void {
    if (id !== undefined) {
      this.ids ??= new Set();
      if (this.ids.has(id)) return;
      this.ids.add(id);
    }
    this.rollouts++;
    this.firstText ??= text;
    this.hasSeveralTexts ||= text !== this.firstText;
    // Without its text, a rollout makes this NaN, which equals nothing.
    this.texts += Math.floor(text / 2 ** 32);
    const result = Math.imul(Math.round(1e6 * advantage), 0x9e3779b1) + hashOfRewards(rewards);
    const mixed = Math.imul(text | 1, task ^ result);
    this.pairings = (this.pairings + Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b)) | 0;
  }

  /** A policy that gives one reply to everything gives it again at the next step, so that shows no copy. */
  repeats({ rollouts, texts, pairings }: StepPrint): boolean {
    return this.hasSeveralTexts && rollouts === this.rollouts && texts === this.texts && pairings === this.pairings;
  }
}

/** A batch that serves several optimiser steps is logged at each, with the same tasks, texts, rewards and advantages. */
class StepPrints {
  private readonly runs = new Map<number, Map<number, StepPrint>>();

  add(run: number, step: number, traits: Traits): void {
    const steps = this.runs.get(run) ?? this.runs.set(run, new Map()).get(run)!;
    (steps.get(step) ?? steps.set(step, new StepPrint()).get(step)!).add(traits);
  }

  /** For each run that has any, the steps that repeat the one before. */
  repeats(): Map<number, Set<number>> {
    const repeats = new Map<number, Set<number>>();
    for (const [run, steps] of this.runs) {
      const prints = [...steps].sort(([a], [b]) => a - b);
      const repeated = prints.filter(([, print], at) => at > 0 && print.repeats(prints[at - 1]![1]));
      if (repeated.length > 0) repeats.set(run, new Set(repeated.map(([step]) => step)));
    }
    return repeats;
  }
}

export function markRepeatedSteps(
  { run, step, task, id, isNamed, textHash, loggedReward, loggedTerms, loggedAdvantage, relogsBatches }: RolloutColumns,
  isCopy: Uint8Array,
): void {
  const prints = new StepPrints();
  for (let row = 0; row < isCopy.length; row++) {
    if (!step.has(row) || !relogsBatches.at(row)) continue;
    prints.add(run.numberAt(row), step.at(row), {
      task: task.texts.hashes[task.numberAt(row)]!,
      text: textHash.at(row),
      advantage: loggedAdvantage.get(row),
      rewards: [
        ["", loggedReward.get(row) ?? 0],
        ...loggedTerms.map(row, (item, { name, value }) => [name.at(item), value.at(item)] as const),
      ],
      id: isNamed.at(row) ? id.texts.hashes[id.numberAt(row)] : undefined,
    });
  }
  const repeats = prints.repeats();
  for (let row = 0; row < isCopy.length; row++) if (repeats.get(run.numberAt(row))?.has(step.at(row))) isCopy[row] = 1;
}
