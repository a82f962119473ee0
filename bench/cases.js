// Rows as in workloads.js; `rollouts` is the large size. Relative output files land in a temporary folder.
// `isNew` marks what release 0.2.0 cannot do, or not in minutes, which `--against` then skips.
import { FLAT, REPORTS, SPR, WORKLOADS } from "./workloads.js";

export const SMALL_ROLLOUTS = 200;

const reports = { data: "reports.jsonl", rollouts: 50_000 };
const flat = { data: "flat.jsonl", rollouts: 200_000 };
const largeFlat = { ...FLAT, rollouts: 2_000_000 };
const components = { data: "components.jsonl", rollouts: 200_000 };
const longAnswers = { data: "long-answers.jsonl", rollouts: 2000 };
const shortAnswers = { data: "short-answers.jsonl", rollouts: 200_000 };
const manyTerms = { data: "many-terms.jsonl", rollouts: 100_000 };
const dumpSample = { data: "dump.jsonl", rollouts: 64_000 };
const verlSteps = { data: "verl-steps", rollouts: 128_000 };

const transcripts = { ...WORKLOADS.transcripts, isNew: true };
const withBehaviours = (workload) => ({
  ...workload,
  ours: workload.ours.replace(" --no-behaviours", ""),
  isNew: true,
});

const scoreWith = (component) => `score INPUT --spec ${JSON.stringify({ name: "bench", components: [component] })}`;

export const CASES = {
  csv: { ...largeFlat, data: "flat.csv" },
  parquet: { ...largeFlat, data: "flat.parquet" },
  gzip: { ...reports, ...REPORTS, data: "reports.jsonl.gz" },
  zstd: { ...reports, ...REPORTS, data: "reports.jsonl.zst" },
  stdin: { ...reports, piped: true, ours: `score - ${SPR} --format json`, rival: "reports /dev/stdin DIVISORS" },
  "json-array": { ...reports, ...REPORTS, data: "reports.json" },

  shuffled: { ...flat, ...FLAT, data: "shuffled.jsonl", rival: "steps INPUT" },
  pytest: { ...REPORTS, data: "pytest.jsonl", rollouts: 12_000 },
  verifiers: { data: "verifiers.jsonl", rollouts: 12_000, ours: `${FLAT.ours} --success correct_answer>=1` },
  verl: { data: "verl.jsonl", rollouts: 50_000, ours: FLAT.ours },
  tau2: { data: "tau2.json", rollouts: 4000, ours: FLAT.ours },
  trl: { data: "trl-steps", rollouts: 64_000, ours: `${FLAT.ours} --success accuracy_reward>=1` },
  steps: { ...verlSteps, ours: "gate INPUT --spec logged" },
  last: { ...verlSteps, ours: "gate INPUT --spec logged --last 20" },

  // No rival: its self-join is quadratic in the size of a group.
  "one-group": { data: "one-group.jsonl", rollouts: 1_000_000, ours: FLAT.ours },
  "many-terms": { ...manyTerms, ours: "score INPUT --spec rubric --format json" },
  "tune-many-terms": { ...manyTerms, ours: "tune INPUT --spec rubric" },
  "terms-steps-tasks": {
    data: "growing-terms.jsonl",
    rollouts: 100_000,
    ours: "score INPUT --spec rubric --out rows.jsonl",
    isNew: true,
  },
  "many-steps": { data: "many-steps.jsonl", rollouts: 800_000, ours: "score INPUT --spec logged" },
  "many-tasks": { data: "many-tasks.jsonl", rollouts: 2_000_000, ours: FLAT.ours },
  labels: { ...flat, rollouts: 1_000_000, ours: `${FLAT.ours} --labels LABELS` },

  "out-jsonl": { ...flat, ours: "score INPUT --spec logged --out rows.jsonl" },
  "out-csv": { ...flat, ours: "score INPUT --spec logged --out rows.csv" },
  html: { ...reports, ours: `score INPUT ${SPR} --format html` },

  gate: { ...flat, ours: "gate INPUT --spec logged", exitCode: 1 },
  compare: { ...reports, ours: `compare INPUT --spec fdr ${SPR}` },
  tune: { ...reports, ours: `tune INPUT ${SPR}` },
  tasks: { ...flat, data: "shuffled.jsonl", ours: "tasks INPUT --spec logged" },
  checks: { ...reports, ours: "checks INPUT" },
  explain: { ...reports, ours: `explain INPUT ${SPR} --id sql-0/0` },
  convert: { data: "transcripts.jsonl", rollouts: 1200, ours: "convert INPUT --out converted.jsonl" },
  sample: { ...dumpSample, ours: "convert INPUT --sample 50 --out sample.jsonl" },
  calibrate: { ...reports, ours: "calibrate INPUT --out divisors.yaml" },
  "spec-fit": { ...components, ours: "spec fit INPUT" },

  "sample-rollouts": { ...dumpSample, ours: "convert INPUT --sample-rollouts 200 --out sample.jsonl", isNew: true },
  diff: { ...flat, rollouts: 1_000_000, ours: "diff INPUT REGRADED --spec logged", isNew: true },
  "one-of-diff": { ...flat, rollouts: 1_000_000, ours: "score INPUT --spec logged" },
  rows: {
    data: "verl.jsonl",
    rollouts: 512,
    piped: true,
    ours: "score - --formula acc-chars/4096 --format rows",
    isNew: true,
  },

  // What the text costs. Compare the first two with the workloads of the same name.
  transcripts: withBehaviours(WORKLOADS.transcripts),
  dump: withBehaviours(WORKLOADS.dump),
  behaviours: { ...transcripts, ours: `behaviours INPUT ${SPR}`, rival: undefined },
  "define-contains": {
    ...transcripts,
    ours: `${transcripts.ours} --define found="Zoë"in(transcript)`,
    rival: `${transcripts.rival} contains(text,'Zoë')`,
  },
  "define-pattern": {
    ...transcripts,
    ours: `${transcripts.ours} --define found=re.search("(flush|retry)_cache",transcript)`,
    rival: `${transcripts.rival} regexp_matches(text,'(flush|retry)_cache')`,
  },

  // The same reward, built in and as a formula.
  "built-in": { ...reports, rollouts: 250_000, ours: "score INPUT --spec pass_fraction" },
  formula: { ...reports, rollouts: 250_000, ours: "score INPUT --formula passed/ran" },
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
