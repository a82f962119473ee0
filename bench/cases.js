// Rows as in workloads.js; `rollouts` is the large size. Relative output files land in a temporary folder.
import { FLAT, REPORTS, SPR } from "./workloads.js";

export const SMALL_ROLLOUTS = 200;

const reports = { data: "reports.jsonl", rollouts: 50_000 };
const flat = { data: "flat.jsonl", rollouts: 200_000 };
const components = { data: "components.jsonl", rollouts: 200_000 };
const longAnswers = { data: "long-answers.jsonl", rollouts: 2000 };
const shortAnswers = { data: "short-answers.jsonl", rollouts: 200_000 };

const scoreWith = (component) => `score INPUT --spec ${JSON.stringify({ name: "bench", components: [component] })}`;

export const CASES = {
  csv: { ...flat, ...FLAT, data: "flat.csv" },
  parquet: { ...flat, ...FLAT, data: "flat.parquet" },
  gzip: { ...reports, ...REPORTS, data: "reports.jsonl.gz" },
  zstd: { ...reports, ...REPORTS, data: "reports.jsonl.zst" },
  stdin: { ...reports, piped: true, ours: `score - ${SPR} --format json`, rival: "reports /dev/stdin DIVISORS" },
  "json-array": { ...reports, ...REPORTS, data: "reports.json" },

  shuffled: { ...flat, ...FLAT, data: "shuffled.jsonl", rival: "steps INPUT" },
  pytest: { ...REPORTS, data: "pytest.jsonl", rollouts: 12_000 },
  // No rival: its self-join is quadratic in the size of a group.
  "one-group": { data: "one-group.jsonl", rollouts: 200_000, ours: FLAT.ours },
  verifiers: { data: "verifiers.jsonl", rollouts: 12_000, ours: `${FLAT.ours} --success correct_answer>=1` },
  verl: { data: "verl.jsonl", rollouts: 50_000, ours: FLAT.ours },

  "out-jsonl": { ...flat, ours: "score INPUT --spec logged --out rows.jsonl" },
  "out-csv": { ...flat, ours: "score INPUT --spec logged --out rows.csv" },
  html: { ...reports, ours: `score INPUT ${SPR} --format html` },

  gate: { ...flat, ours: "gate INPUT --spec logged", exitCode: 1 },
  compare: { ...reports, ours: `compare INPUT --spec fdr ${SPR}` },
  tune: { ...reports, ours: `tune INPUT ${SPR}` },
  checks: { ...reports, ours: "checks INPUT" },
  explain: { ...reports, ours: `explain INPUT ${SPR} --id sql-0/0` },
  convert: { data: "transcripts.jsonl", rollouts: 1200, ours: "convert INPUT --out converted.jsonl" },
  calibrate: { ...reports, ours: "calibrate INPUT --out divisors.yaml" },
  "spec-fit": { ...components, ours: "spec fit INPUT" },

  pprs: {
    data: "turns.jsonl",
    rollouts: 4000,
    ours: "score INPUT --spec pprs --contract fixtures/warehouse/contract.yaml",
  },
  "similarity-lcs": { ...longAnswers, ours: scoreWith({ type: "similarity", params: { method: "lcs" } }) },
  "similarity-difflib": { ...longAnswers, ours: scoreWith({ type: "similarity", params: { method: "difflib" } }) },
  "majority-vote": { ...shortAnswers, ours: scoreWith({ type: "majority_vote" }) },
  plugin: {
    ...shortAnswers,
    ours: "score INPUT --spec fixtures/plugin/spec.yaml --plugin fixtures/plugin/brevity.mjs",
  },
  library: { ...reports, script: "bench/library-call.js", ours: "INPUT" },
};
