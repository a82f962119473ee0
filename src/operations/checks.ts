import { withFallback } from "../audit/findings/fallback-divisor.js";
import { type CheckRanking, rankChecks } from "../audit/investigate/check-ranking.js";
import { Meter } from "../audit/measure/meter.js";
import { Totals } from "../audit/measure/totals.js";
import { METRICS, type Metrics } from "../audit/metrics/index.js";
import { FALLBACK_DIVISOR } from "../reward/spec.js";
import { AuditError } from "../rollout/errors.js";
import { canRescore, withMoreHygiene } from "../run/rescore.js";
import type { Run } from "../run/run.js";
import type { AuditOptions } from "./options.js";
import { readRuns, withRereadableSources } from "./run.js";
import { withSpecSource } from "./spec-source.js";

export interface ChecksOptions extends AuditOptions {
  /** For the effect of the candidates on the figures. Default `spr`; the ranking needs none. */
  readonly spec?: AuditOptions["spec"] | undefined;
}

function figuresOf(run: Run): Metrics {
  const totals = new Totals(new Meter(run));
  return {
    failure_reward_mass: totals.of(METRICS.failure_reward_mass),
    failure_advantage_share: totals.of(METRICS.failure_advantage_share),
  };
}

/** Which checks pay failures, and what it would change to count the free ones as hygiene. */
export function checks(given: ChecksOptions): Promise<CheckRanking> {
  const options = withSpecSource(given, "spr");
  return withRereadableSources(options, async (sources) => {
    const [run] = await readRuns(options, [options], {
      sources,
      checks: true,
      skipsText: true,
      ignoresScores: (given.spec ?? given.formula) === undefined,
    });
    if (!run.columns.checks.items.name.exists)
      throw new AuditError("no rollout lists its checks by name. Give logs with ctrf or checks.");
    if (!run.columns.success.exists) throw new AuditError("no outcome is known. Name it with --success.");
    const ranked = rankChecks(run);
    const hygiene = ranked
      .filter(({ is_candidate }) => is_candidate)
      .map(({ task, name }) => ({ task: task ?? undefined, name }));
    const ranking = { schema_version: 1, checks: ranked, hygiene } as const;
    if (hygiene.length === 0) return ranking;
    // Other specs may mix checks with any field, such as whole turns, and keeping those would cost their size.
    const readAgain = async (): Promise<Run> => {
      const changed = { ...options, onWarning: undefined, hygiene: [...(options.hygiene ?? []), ...hygiene] };
      return (await readRuns(changed, [changed], { sources, skipsText: true, ignoresScores: true }))[0];
    };
    const after = canRescore(run.spec) ? withMoreHygiene(run, hygiene) : await readAgain();
    const { count } = withFallback(run);
    const fallback =
      count > 0 ? { divisor: run.spec.divisors?.fallback ?? FALLBACK_DIVISOR, rollouts: count } : undefined;
    const figures = { before: figuresOf(run), after: figuresOf(after) };
    return { ...ranking, effect: { spec: run.spec.name, ...figures, fallback_divisor: fallback } };
  });
}
