import type { BehaviourReport } from "../behaviours/behaviour.js";
import { THOROUGH_SAMPLING } from "../behaviours/sample.js";
import { search } from "../behaviours/search.js";
import { AuditError } from "../rollout/errors.js";
import type { AuditOptions } from "./options.js";
import { readRuns } from "./run.js";
import { withSpecSource } from "./spec-source.js";

export interface BehavioursOptions extends AuditOptions {
  /** Adds the kinds `paid` and `punished`. The others need only text. */
  readonly spec?: AuditOptions["spec"] | undefined;
}

/** Names what the policy does more or less over the steps, what is paid for, and what labels dispute. */
export async function behaviours(given: BehavioursOptions): Promise<BehaviourReport> {
  const isPaid = (given.spec ?? given.formula) !== undefined;
  const options = withSpecSource(given, "binary");
  const [run] = await readRuns(options, [options], { behaviours: THOROUGH_SAMPLING, ignoresScores: !isPaid });
  const { result } = search(run, isPaid);
  if (result.behaviour_search.characters === 0) {
    throw new AuditError(
      "no rollout has generated text. Name it with --field response=PATH or --field messages=PATH; for a converted log, give the original.",
    );
  }
  return { schema_version: 1, inputs: options.inputs, spec: isPaid ? run.spec.name : null, ...result };
}
