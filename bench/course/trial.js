import { findCollapse } from "../../src/audit/course/collapse.js";
import { findDivergence } from "../../src/audit/course/divergence.js";
import { findDrift } from "../../src/audit/course/drift.js";
import { findOutage } from "../../src/audit/course/outage.js";
import { StepTotals } from "../../src/audit/course/timeline.js";
import { generateRun } from "./generate.js";

const GATE_EVERY = 5;
const POOLED_STEPS = 4;
const DETECTORS = {
  reward_outcome_divergence: findDivergence,
  reward_collapse: findCollapse,
  component_outage: findOutage,
  length_drift: findDrift,
};

export function timelineOf(steps) {
  return steps.map((groups, step) => {
    const totals = new StepTotals(step);
    for (const group of groups) {
      for (const { reward, success = null, tokens = Number.NaN, rewards = {} } of group) {
        totals.addRollout(reward, success, tokens);
        for (const [name, paid] of Object.entries(rewards)) totals.addTerm(name, paid, success);
      }
      totals.endGroup();
    }
    return totals;
  });
}

export function faultsOf(timeline) {
  return Object.entries(DETECTORS).flatMap(([code, detect]) => {
    const fault = detect(timeline);
    return fault ? [{ code, ...fault }] : [];
  });
}

export function sickTrial({ code, plant }, seed, overrides) {
  const { plan, steps } = generateRun(plant, seed, overrides);
  const faults = faultsOf(timelineOf(steps));
  const fault = faults.find((found) => found.code === code);
  return {
    found: fault !== undefined,
    placed: Math.abs(fault?.onset / plan.steps - plan.change.start) <= 0.05,
    blamed: plan.culprit && plan.hasTerms ? fault?.component === plan.culprit : undefined,
    extra: faults.some((other) => other !== fault && other.code !== plan.mayAlsoBe),
  };
}

export function healthyTrial(scenario, seed, isGated = true) {
  const timeline = timelineOf(generateRun(scenario, seed).steps);
  const failsAt = (_step, index) =>
    (index + 1) % GATE_EVERY === 0 &&
    faultsOf(timeline.slice(0, index + 1)).some((fault) => fault.severity === "error");
  return { flagged: faultsOf(timeline).length > 0, everFailed: isGated ? timeline.some(failsAt) : undefined };
}

/** The run as its first, middle and last steps show it, each pooled with its neighbours as a large evaluation is. */
export function checkpointTrial(plant, seed, code) {
  const { steps } = generateRun(plant, seed);
  const starts = [0, (steps.length - POOLED_STEPS) >> 1, steps.length - POOLED_STEPS];
  const timeline = timelineOf(starts.map((start) => steps.slice(start, start + POOLED_STEPS).flat()));
  const faults = faultsOf(timeline.map((totals, at) => Object.assign(totals, { step: starts[at] })));
  return {
    found: faults.some((fault) => code === undefined || fault.code === code),
    failed: faults.some(({ severity }) => severity === "error"),
  };
}
