import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempts } from "./attempts.js";
import { pytestReport } from "./reports.js";

const PHASES = ["environment_setup", "agent_setup", "agent_execution", "verifier"];
const unset = (keys) => Object.fromEntries(keys.split(" ").map((key) => [key, null]));

function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value, null, 4));
}

function trialResult({ rollout, group }, trial, random) {
  const at = (seconds) => new Date(Date.UTC(2026, 0, 1, 0, group, seconds)).toISOString();
  const span = (index) => ({ started_at: at(index), finished_at: at(index + 1) });
  const source = { git_url: "https://example.org/tasks.git", git_commit_id: random.hex(40), path: rollout.task };
  return {
    id: random.uuid(),
    task_name: rollout.task,
    trial_name: trial,
    trial_uri: `file:///jobs/generated/${trial}`,
    task_id: source,
    source: "generated",
    task_checksum: random.hex(64),
    config: {
      task: { ...source, ...unset("name ref download_dir") },
      trial_name: trial,
      trials_dir: "jobs/generated",
      timeout_multiplier: 1,
      ...unset("agent_timeout_multiplier verifier_timeout_multiplier environment_build_timeout_multiplier"),
      agent: { name: "shell", model_name: "policy", ...unset("override_timeout_sec max_timeout_sec"), env: {} },
      environment: { type: "docker", ...unset("override_cpus override_memory_mb override_gpus"), env: {}, kwargs: {} },
      verifier: { ...unset("override_timeout_sec max_timeout_sec"), env: {}, disable: false },
    },
    agent_info: { name: "shell", version: "1.0.0", model_info: { name: "policy", provider: "local" } },
    agent_result: { n_input_tokens: random.integer(9000, 600_000), n_output_tokens: random.integer(500, 30_000) },
    verifier_result: { rewards: { reward: Number(rollout.success) } },
    exception_info: null,
    ...span(0),
    ...Object.fromEntries(PHASES.map((phase, index) => [phase, span(index)])),
  };
}

export function writeHarborJob(folder, count, random) {
  writeJson(join(folder, "result.json"), { id: random.uuid(), n_total_trials: count });
  for (const attempt of attempts(count, random)) {
    const trial = `${attempt.rollout.task}__${random.hex(6)}${attempt.member}`;
    writeJson(join(folder, trial, "result.json"), trialResult(attempt, trial, random));
    const testsNeverStarted = !attempt.rollout.success && random.chance(0.03);
    if (testsNeverStarted) continue;
    // Harbor tasks mostly have a handful of tests.
    const checkCount = Math.ceil(attempt.checkCount / 4);
    writeJson(join(folder, trial, "verifier", "ctrf.json"), pytestReport({ ...attempt, checkCount }, random));
  }
}
