import { expect, test } from "vitest";
import { cli, jsonLines, useScratchFolder, write } from "../cli.js";
import { parquet } from "../containers/builders.js";
import { CALL_COUNTER, chat, checks, figures, harborTrial, report, specOf } from "../formats/support.js";

useScratchFolder();

const SIX = [0, 1, 2, 3, 4, 5];
const each = (make) => SIX.map((n) => make({ n, task: `t${n % 2}`, ok: n < 2, reward: n / 4 }));
const calls = (n) => [{ role: "assistant", content: `reply ${n % 3}`, tool_calls: Array(n).fill({}) }];
const twice = (name, content) => ({ [`a/${name}`]: content, [`b/${name}`]: content });

/** Each: its files, the specs that apply, and the flags that it needs. */
const SOURCES = {
  ours: [
    {
      "a.jsonl": each(({ n, task, ok, reward }) => ({
        task,
        step: 1,
        success: ok,
        reward,
        ctrf: "r.json",
        messages: calls(n),
        answer: "reply 1",
      })),
      "b.jsonl": `${jsonLines([
        { id: "x", task: "t0", step: 1 },
        { id: "x", task: "t0", step: 1, success: true, submitted: false, reward: 9, ctrf: "{" },
      ])}{"reward": NaN}\n{"torn`,
      "r.json": report([
        ...checks(2, 1),
        { name: "lint", status: "passed", tags: ["hygiene"] },
        { name: "cut", status: "passed", start: 1, stop: 0 },
      ]),
    },
    "logged spr fdr pass_fraction binary calls.yaml replies.yaml",
  ],
  turns: [
    {
      "a.jsonl": each(({ n, task, ok }) => ({
        task,
        success: ok,
        turns: [
          { potential: 0.5, failures: ["rate_limit"], content: "text" },
          { potential: n / 5, units: 0.5 },
        ],
      })),
    },
    "pprs paper",
  ],
  "a gate cut from the reward": [
    { "a.jsonl": each(({ task, n }) => ({ task, reward: n / 10 })) },
    "logged",
    "--success reward>=0.3",
  ],
  "mapped fields": [
    { "a.csv": `id,won,score\n${each(({ task, ok, reward }) => `${task},${ok},${reward}\n`).join("")}` },
    "logged",
    "--field task=id --field reward=score --success won",
  ],
  Harbor: [
    Object.assign(
      {},
      ...each(({ n, task, ok }) => ({
        ...twice(`${task}__${n}/result.json`, harborTrial(task, n, n === 5 ? null : Number(ok))),
        ...twice(`${task}__${n}/verifier/ctrf.json`, report(checks(n, 1))),
        ...twice(`${task}__${n}/agent/trajectory.json`, calls(n)),
      })),
    ),
    "logged spr fdr calls.yaml",
  ],
  verifiers: [
    twice(
      "results.jsonl",
      each(({ n, ok, reward }) => ({
        example_id: n % 2,
        prompt: "p",
        completion: calls(n),
        answer: "reply 1",
        reward,
        exact: Number(ok),
      })),
    ),
    "logged calls.yaml replies.yaml",
    "--success exact",
  ],
  "prime-rl": [
    twice(
      "traces.jsonl",
      each(({ n, task, ok, reward }) => ({
        id: `e${n}`,
        group: { id: task },
        traces: [
          {
            id: `t${n}`,
            nodes: [],
            rewards: { ok: { score: Number(ok), weight: 0.5 }, style: { score: reward, weight: 2 } },
          },
        ],
      })),
    ),
    "logged rubric",
    "--success rewards.ok",
  ],
  verl: [
    twice(
      "1.jsonl",
      each(({ task, ok, reward }) => ({
        input: task.repeat(200),
        output: "o",
        gts: "o",
        step: 1,
        score: reward,
        acc: ok,
      })),
    ),
    "logged replies.yaml",
  ],
  TRL: [
    twice(
      "completions_00001.parquet",
      parquet(
        each(({ task, ok, reward }) => ({
          step: 1,
          prompt: task,
          completion: "c",
          exact: Number(ok),
          style: reward,
          advantage: 0,
        })),
      ),
    ),
    "rubric",
    "--success exact",
  ],
  Inspect: [
    twice("log.json", {
      eval: {},
      samples: each(({ n, task, ok }) => ({
        id: task,
        epoch: n,
        scores: { match: { value: ok ? "C" : "P" } },
        messages: calls(n),
      })),
    }),
    "logged calls.yaml",
  ],
  "tau-bench": [
    twice(
      "log.json",
      each(({ n, task, reward }) => ({ task_id: task, reward, traj: calls(n) })),
    ),
    "logged calls.yaml",
  ],
  "SWE-bench": [
    twice("report.json", {
      "a__b-1": { resolved: false, tests_status: { FAIL_TO_PASS: { success: ["a"], failure: ["b"] } } },
    }),
    "spr",
  ],
  CTRF: [
    {
      "a.json": report(checks(2)),
      "b.json": { results: { summary: { tests: 3, passed: 1, failed: 2 } } },
      "c.json": '{"results": {',
    },
    "spr fdr",
  ],
};

async function audit(line) {
  const { code, stdout, stderr } = await cli(`gate ${line} --format json`);
  expect(code, stderr).not.toBe(2);
  const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(9)) : value);
  const { metrics, reports, gate, input } = JSON.parse(stdout, rounded);
  const { rollouts, malformed, unscored, unknown_outcome } = input;
  return {
    metrics,
    reports,
    rollouts,
    malformed,
    unscored,
    unknown_outcome,
    verdicts: [gate.verdict, ...gate.rules.map(({ verdict }) => verdict)],
  };
}

test.each(Object.entries(SOURCES))(
  "converting %s changes no audit, whole, twice or as shards",
  async (_, [files, specs, flags = ""]) => {
    for (const [name, content] of Object.entries(files)) write(`source/${name}`, content);
    write("calls.yaml", CALL_COUNTER);
    write("replies.yaml", specOf({ type: "similarity" }, { type: "majority_vote" }, { type: "random" }));
    const { stdout } = await cli(`convert source ${flags}`);
    const backwards = stdout.split(/(?<=\n)/).reverse();
    write("whole.jsonl", stdout);
    write("twice.jsonl", (await cli("convert", { stdin: stdout })).stdout);
    for (const shard of [0, 1]) write(`${shard}.jsonl`, backwards.filter((_, index) => index % 2 === shard).join(""));
    for (const spec of specs.split(" ")) {
      const expected = await audit(`source ${flags} --spec ${spec}`);
      for (const input of ["whole.jsonl", "twice.jsonl", "1.jsonl 0.jsonl"])
        expect(await audit(`${input} --spec ${spec}`), `${input} under ${spec}`).toEqual(expected);
    }
  },
);

test("shards converted apart do not become copies through their default ids", async () => {
  const stdin = jsonLines([{ task: "t", success: true, reward: 1 }]);
  for (const shard of ["a", "b"]) write(`${shard}.jsonl`, (await cli("convert", { stdin })).stdout);
  expect(await figures("a.jsonl b.jsonl --spec logged")).toMatchObject({ rollouts: 2, duplicates: 0 });
});

test("a shard of nothing but malformed lines still carries their count", async () => {
  write("a.jsonl", [{ reward: 1 }]);
  write("bad.jsonl", "{oops\n{oops\n");
  await cli("convert bad.jsonl --skip-malformed --allow-empty --out b.jsonl");
  expect(await figures("a.jsonl b.jsonl --spec logged")).toMatchObject({ rollouts: 1, malformed: 2 });
});

test("transcripts are dropped, unless kept by name", async () => {
  write("log.jsonl", [{ reward: 1, messages: chat("first", "last"), notes: "x".repeat(1000), seed: 3 }]);
  const converted = JSON.parse((await cli("convert log.jsonl")).stdout);
  expect(converted).toMatchObject({ seed: 3, length: 2 });
  expect(JSON.stringify(converted)).not.toMatch(/first|xxx/);
  expect(JSON.parse((await cli("convert log.jsonl --keep notes")).stdout).notes).toHaveLength(1000);
});
