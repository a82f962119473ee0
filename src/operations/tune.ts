import { contestsOf, leversOf, type Tuning, tuneTerm } from "../audit/investigate/tune.js";
import type { AuditOptions } from "./options.js";
import { readRun, reportOf } from "./run.js";

const DOUBTS = ["no_outcome", "no_pairs", "circular_success", "missing_component"];

/** For each component, the weights at which every success outranks every failure of its group. */
export async function tune(options: AuditOptions): Promise<Tuning> {
  const run = await readRun(options, [options], { values: true });
  const scores = run.scores[0]!;
  const contests = contestsOf(run, scores);
  const doubts = reportOf(run, 0, options).findings.filter(
    ({ code, severity }) => DOUBTS.includes(code) && severity !== "info",
  );
  return {
    schema_version: 1,
    spec: { name: scores.spec.name, hash: scores.spec.hash },
    pairs: contests.pairs,
    components: contests.pairs === 0 ? [] : leversOf(scores).map((term) => tuneTerm(run, scores, term, contests)),
    warnings: doubts.map(({ title, advice }) => `${title} ${advice}`),
  };
}
