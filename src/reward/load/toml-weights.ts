import { readToml } from "../../read/documents/toml.js";
import type { Place } from "../../rollout/errors.js";
import { isObject } from "../../rollout/values.js";

export interface WeightOverride {
  readonly name: string;
  readonly weight: number;
  readonly place: Place | undefined;
}

function rewardTables(value: unknown): object[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, below]) =>
    key === "rewards" && isObject(below) ? [below] : rewardTables(below),
  );
}

/** The weights in a verifiers config: `[env.taskset.task.rewards] lcs = { weight = 0.5 }`. */
export function readTomlWeights(file: string): WeightOverride[] {
  const document = readToml(file);
  const overrides = rewardTables(document.value).flatMap((table) =>
    Object.entries(table).flatMap(([name, entry]: [string, unknown]) => {
      if (isObject(entry) && entry.fn !== undefined) {
        document.refuse(
          [name],
          `"${name}" names a Python function, which cannot run here. Write it as a component and load it with --plugin.`,
        );
      }
      const weight = isObject(entry) ? entry.weight : entry;
      if (typeof weight === "number" && Number.isFinite(weight))
        return [{ name, weight, place: document.place([name]) }];
      return document.refuse([name], `"${name}" has no usable weight. Write ${name} = { weight = 0.5 }.`);
    }),
  );
  if (overrides.length === 0) document.refuse([], "no weights here. Put them under [env.taskset.task.rewards].");
  const clash = overrides.find(({ name, weight }) =>
    overrides.some((other) => other.name === name && other.weight !== weight),
  );
  if (clash)
    document.refuse(
      [clash.name],
      `"${clash.name}" has different weights in two tables. Keep the environment that wrote this log.`,
    );
  return overrides;
}
