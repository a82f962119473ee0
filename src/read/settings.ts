import type { Questions } from "../reward/questions.js";
import type { Needs } from "../rollout/rollout.js";
import type { LabelTable } from "./labels/label-table.js";
import type { StepWindow } from "./records/step-window.js";
import { parseSuccessRule } from "./records/success-rule.js";

export const RUN_KINDS = ["file", "folder", "one"] as const;

/** How to read the logs of one run. Plain data, so that threads can share it. */
export interface ReadSettings {
  readonly needs: Needs;
  /** Our field and the path to take it from. */
  readonly fields: readonly (readonly [name: string, path: string])[];
  readonly success: string | undefined;
  readonly labels: LabelTable | undefined;
  /** By task. */
  readonly families: ReadonlyMap<string, string> | undefined;
  /** What a run is, where the records do not say. */
  readonly runs: (typeof RUN_KINDS)[number] | undefined;
  readonly steps: StepWindow | undefined;
  readonly questions: Questions | undefined;
  readonly inputFormat: string | undefined;
  readonly root: string | undefined;
  readonly skipMalformed: boolean;
  /** The identities of existing files that the command will write. */
  readonly outputs: readonly string[];
}

/** For a quick pass that wants only each rollout's id, task, run and step. */
export function forKeysOnly(settings: ReadSettings): ReadSettings {
  const paths = settings.success === undefined ? [] : [parseSuccessRule(settings.success).path ?? "success"];
  const needs = { paths, checkNames: false, everything: false };
  return {
    ...settings,
    needs,
    steps: undefined,
    questions: undefined,
    success: settings.questions?.outcome ? undefined : settings.success,
    labels: undefined,
    families: undefined,
  };
}
