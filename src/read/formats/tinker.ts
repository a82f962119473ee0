import { basename, dirname } from "node:path";
import { fields } from "../../rollout/selection.js";
import { isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import { anyOf, isLimit, sumOver } from "./endings.js";
import { hasKeys, numericColumns, outcomeFrom } from "./entries.js";
import type { Format } from "./format.js";

const isSummary = (record: JsonObject): boolean => hasKeys(record, "group_idx", "traj_idx", "total_reward", "steps");

/** Of each metric, the last value that a step logged. Those of the whole trajectory come after all steps. */
function metricsOf({ steps, trajectory_metrics }: JsonObject): Record<string, number> {
  const logged = objectsIn([...objectsIn(steps).map(({ metrics }) => metrics), trajectory_metrics]);
  return numericColumns(Object.assign({}, ...logged));
}

/** Environments flag why they stopped with a metric such as `stop/max_tokens`. */
function stopReasons(metrics: Record<string, number>): string[] {
  return Object.keys(metrics).flatMap((name) => (name.startsWith("stop/") && metrics[name] ? [name.slice(5)] : []));
}

/** The environment ended the rollout with a penalty, and never looked at its answer. */
function isUngraded(metrics: Record<string, number>): boolean {
  return stopReasons(metrics).some((reason) => isLimit(reason) || reason === "parse_error");
}

export const tinker: Format = {
  name: "tinker",
  title: "Tinker",
  takes: { success: "the metric correct ≥ 1", group: "group_idx", reward: "total_reward" },
  scorePaths: /correct$/,
  withheld: ["steps"],
  recognises: isSummary,
  select: () =>
    fields({
      split: true,
      iteration: true,
      group_idx: true,
      traj_idx: true,
      tags: true,
      total_reward: true,
      trajectory_metrics: true,
      steps: fields({ ac_len: true, stop_reason: true, metrics: true }),
    }),
  mapper(file, { sample }) {
    const folder = dirname(file.home);
    const root = /^iteration_\d+$/.test(basename(folder)) ? dirname(folder) : folder;
    const sampled = sample.map(metricsOf);
    const logsOutcome = sampled.some((metrics) => "correct" in metrics) || sampled.every(isUngraded);
    return (row) => {
      const steps = objectsIn(row.steps);
      const metrics = metricsOf(row);
      const reasons = [...stopReasons(metrics), ...steps.map(({ stop_reason }) => stop_reason)];
      return {
        id: `${row.iteration}/${row.group_idx}/${row.traj_idx}`,
        // The summaries do not name the problem, and a group's number means another one at each step.
        group: row.group_idx,
        family: Array.isArray(row.tags) && !isObject(row.tags[0]) ? row.tags[0] : undefined,
        run: `${root} (${row.split ?? "train"})`,
        step: row.iteration,
        reward: row.total_reward,
        metrics,
        length: steps.length,
        tokens: sumOver(steps, ({ ac_len }) => ac_len),
        truncated: anyOf(reasons.map(isLimit)),
        ...outcomeFrom(metrics.correct ?? (logsOutcome && isUngraded(metrics) ? 0 : undefined)),
      };
    };
  },
};
