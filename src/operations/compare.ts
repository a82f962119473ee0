import { conclusionOf } from "../audit/conclusion.js";
import { trainsAsLogged } from "../audit/gate/logged-reward.js";
import { type Comparison, changeBetween } from "../audit/investigate/compare.js";
import { type Candidate, ownFindings, preferenceAmong } from "../audit/investigate/preference.js";
import { unauditedOf } from "../audit/unaudited.js";
import type { SpecSource } from "../reward/load/resolve.js";
import { AuditError } from "../rollout/errors.js";
import { nearest } from "../rollout/wording.js";
import type { InputOptions, MetricOptions, RewardOptions } from "./options.js";
import { loadRewards } from "./prepare.js";
import { reportOf } from "./run.js";
import { type TextOptions, withRuns } from "./show-text.js";

export interface CompareOptions extends InputOptions, RewardOptions, MetricOptions, TextOptions {
  /** The first is the one that the others are held against. */
  readonly specs?: readonly SpecSource[] | undefined;
  /** Python expressions. They come after the specs. */
  readonly formulas?: readonly string[] | undefined;
  /** A spec's name, or its file, to a lookup of its own. */
  readonly divisorsBySpec?: Readonly<Record<string, string>> | undefined;
}

function sourcesOf({ specs = [], formulas = [] }: CompareOptions): SpecSource[] {
  if (!Array.isArray(specs) || !Array.isArray(formulas))
    throw new AuditError("the options specs and formulas must be arrays.");
  const nameAt = (index: number): string | undefined => (formulas.length > 1 ? `formula_${index + 1}` : undefined);
  return [...specs, ...formulas.map((formula, index) => ({ formula, name: nameAt(index) }))];
}

/** For each source, the divisor lookup that is given to it alone. */
async function ownLookups(sources: SpecSource[], options: CompareOptions): Promise<(string | undefined)[]> {
  const lookups = new Map(Object.entries(options.divisorsBySpec ?? {}));
  if (lookups.size === 0) return [];
  const { specs } = await loadRewards(sources.map((spec) => ({ ...options, spec })));
  const names = specs.map(({ name }) => name);
  const keys = names.map((name, index) => [String(sources[index]), name]);
  const unknown = [...lookups.keys()].find((key) => !keys.flat().includes(key));
  if (unknown)
    throw new AuditError(`--divisors ${unknown}=…: no spec of this name is compared. ${nearest(unknown, names)}`);
  return keys.map(([source = "", name = ""]) => lookups.get(source) ?? lookups.get(name));
}

/** Several specs on one reading of the logs. */
export async function compare(options: CompareOptions): Promise<Comparison> {
  const sources = sourcesOf(options);
  if (sources.length < 2)
    throw new AuditError("compare needs two specs or more: --spec A --spec B. A --formula counts as one.");
  const lookups = await ownLookups(sources, options);
  const wanted = sources.map((spec, index) => ({ ...options, spec, divisors: lookups[index] ?? options.divisors }));
  return withRuns(options, wanted, {}, async (runs, withText) => {
    const [base, ...others] = runs;
    const candidates: Candidate[] = [];
    for (const [index, run] of runs.entries())
      candidates.push({ report: await withText(await reportOf(run, wanted[index]!)), wasTrained: trainsAsLogged(run) });
    const reports = candidates.map((candidate, index) => {
      const report = { ...candidate.report, findings: ownFindings(candidate, candidates) };
      return { ...report, conclusion: conclusionOf({ ...report, unaudited: unauditedOf(runs[index]!, report) }) };
    });
    return {
      schema_version: 1,
      reports,
      changes: others.map((other) => ({
        spec: other.spec.name,
        against: base.spec.name,
        ...changeBetween(base, other),
      })),
      preference: preferenceAmong(candidates),
    };
  });
}
