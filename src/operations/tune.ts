import { FINDINGS } from "../audit/findings/index.js";
import { type Tuning, tuneWeights } from "../audit/investigate/tune.js";
import type { AuditOptions } from "./options.js";
import { readRuns, reportOf } from "./run.js";

/** For each component, the weights at which every success outranks every failure of its group. */
export async function tune(options: AuditOptions): Promise<Tuning> {
  const [run] = await readRuns(options, [options], { values: true });
  const { findings, metrics } = await reportOf(run, options);
  const doubts = findings.filter(({ code, severity }) => {
    const { weakensTuning, caveat } = FINDINGS[code];
    return weakensTuning && (severity !== "info" || caveat !== undefined);
  });
  return {
    schema_version: 1,
    spec: { name: run.spec.name, hash: run.spec.hash },
    pairs: metrics.pairs!,
    components: tuneWeights(run),
    warnings: doubts.map(({ title, advice }) => `${title} ${advice}`),
  };
}
