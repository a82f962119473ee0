import { TOLERANCE } from "../../rollout/values.js";
import type { FindingCode } from "../findings/code.js";
import { FINDINGS } from "../findings/index.js";
import type { Report } from "../report.js";

export interface Preference {
  readonly spec: string;
  /** The first thing that tells it from the next best. */
  readonly by: "pairs" | "errors" | "failure_reward_mass";
  /** The errors that another spec has and this one has not. */
  readonly cures: FindingCode[];
}

/** A spec's report, and whether it is the reward that the log was trained on. */
export interface Candidate {
  readonly report: Report;
  readonly wasTrained: boolean;
}

/** A smaller difference in the failures' share of the reward decides nothing. */
const LEAST_MASS = 0.01;
/** These count pairs, which are compared first. */
const OF_PAIRS: readonly FindingCode[] = ["inversions", "ties"];

const has = ({ findings }: Report, wanted: FindingCode): boolean => findings.some(({ code }) => code === wanted);

/** A tie is half as bad as an inversion. */
const misranked = ({ metrics }: Report): number => (metrics.inversions ?? 0) + (metrics.ties ?? 0) / 2;

/** The errors that the choice of a reward is to blame for. Those that go by a reward's level need a fixed scale. */
function faultsOf(report: Report, all: readonly Candidate[], hasScale: boolean): FindingCode[] {
  const isBlamed = (code: FindingCode): boolean => {
    // The policy gamed the reward that trained it. Another reward shares the blame only if it pays for that too.
    if (code === "reward_outcome_divergence") return all.some((one) => one.wasTrained && has(one.report, code));
    const { topic, dependsOnLevel, doubt } = FINDINGS[code];
    return topic !== "course" && doubt === undefined && (hasScale || !dependsOnLevel);
  };
  return [
    ...new Set(report.findings.flatMap(({ code, severity }) => (severity === "error" && isBlamed(code) ? code : []))),
  ];
}

/** Why `one` is better than `other`, if it is. */
function lead(one: Report, other: Report, all: readonly Candidate[]): Omit<Preference, "spec"> | undefined {
  if (one.input.unscored > other.input.unscored || one.metrics.flat_groups === one.metrics.groups) return undefined;
  const hasScale = one.spec.has_fixed_scale && other.spec.has_fixed_scale;
  const [own, others] = [faultsOf(one, all, hasScale), faultsOf(other, all, hasScale)];
  const cures = others.filter((code) => !own.includes(code));
  const addsFault = (codes: FindingCode[]): boolean =>
    codes.some((code) => !others.includes(code) && !OF_PAIRS.includes(code));
  if (misranked(one) !== misranked(other)) {
    return misranked(one) < misranked(other) && !addsFault(faultsOf(one, all, false))
      ? { by: "pairs", cures }
      : undefined;
  }
  // The outcome by itself has no errors and pays no failure, so beyond the pairs it would always win.
  if (addsFault(own) || has(one, "circular_success")) return undefined;
  if (cures.some((code) => !OF_PAIRS.includes(code))) return { by: "errors", cures };
  const saved = (other.metrics.failure_reward_mass ?? 0) - (one.metrics.failure_reward_mass ?? 1);
  return hasScale && one.metrics.pairs && saved >= LEAST_MASS - TOLERANCE
    ? { by: "failure_reward_mass", cures }
    : undefined;
}

/** The spec that is better than each of the others: by its pairs first, since training sees only differences. */
export function preferenceAmong(all: readonly Candidate[]): Preference | undefined {
  for (const { report } of all) {
    const leads = all.filter((other) => other.report !== report).map((other) => lead(report, other.report, all));
    if (!leads.every((one) => one !== undefined)) continue;
    const by = (["failure_reward_mass", "errors", "pairs"] as const).find((kind) =>
      leads.some((one) => one.by === kind),
    )!;
    return { spec: report.spec.name, by, cures: [...new Set(leads.flatMap(({ cures }) => cures))] };
  }
  return undefined;
}

/** The findings of a spec, without those about a course that another reward trained. One that every spec has is the run's. */
export function ownFindings({ report, wasTrained }: Candidate, all: readonly Candidate[]): Report["findings"] {
  const isShared = (code: FindingCode): boolean => all.every((other) => has(other.report, code));
  return report.findings.filter(({ code, onset }) => wasTrained || onset === undefined || isShared(code));
}
