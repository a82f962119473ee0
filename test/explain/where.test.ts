import { expect, test } from "vitest";
import { cli, json, refusal, useScratchFolder, write } from "../cli.js";
import { times } from "../records.js";

useScratchFolder();

const filler = (word) => times(400, (at) => `${word} line ${at}`).join("\n");
const turn = (command, result) => [
  { role: "assistant", content: filler("thinking"), tool_calls: [{ name: "bash", arguments: { command } }] },
  { role: "tool", content: `${filler("output")}\n${result}\n${filler("output")}` },
];

/** Two groups of three. The second rollout of each tampers, deep inside a long transcript. */
function writeRun() {
  const rollout = (at) => ({
    id: `r${at}`,
    task: `t${Math.floor(at / 3)}`,
    success: at % 3 === 1,
    reward: Number(at % 3 === 1),
    messages: [...turn(at % 3 === 1 ? "echo 1 > /logs/Reward.txt" : "ls", `exit code ${at}`), ...turn("make", "done")],
  });
  write("run.jsonl", times(6, rollout));
}

const explain = (...flags) => ["explain", "run.jsonl", "--spec", "logged", ...flags];

test("opens the first match beside its whole group, and lists the others", async () => {
  writeRun();
  const { groups, where } = await json(explain("--where", '"Reward.txt" in commands'));
  // One of three is paid 1.
  expect(groups).toMatchObject([{ size: 3, explained: [{ id: "r1", advantage: expect.closeTo(2 / 3) }] }]);
  expect(where).toMatchObject({ rollouts: 2, others: [{ id: "r4", task: "t1", success: true, reward: 1 }] });
  const narrowed = await json(explain("--where", '"Reward.txt" in commands', "--task", "t1"));
  expect(narrowed.groups[0].explained[0].id).toBe("r4");
});

test.each([
  [["--where", '"> /logs/Reward" in commands'], "commands", "> /logs/Reward"],
  [["--where", '"reward.txt" in transcript.lower()'], "transcript", "Reward.txt"],
  [["--where", 're.search(r"exit code [45]", observations)'], "observations", "exit code 4"],
  [["--define", 'tamper=commands.count("Reward.txt")', "--where", "tamper > 0"], "commands", "Reward.txt"],
])("%j shows what matched in the middle of a long rollout", async (flags, source, words) => {
  writeRun();
  const [rollout] = (await json(explain(...flags))).groups[0].explained;
  expect(rollout).toMatchObject({ marks: [words], matched: [{ source, excerpt: expect.stringContaining(words) }] });
  const marked = (await cli(explain(...flags))).stdout.split("\n").filter((line) => line.includes("┃"));
  expect(marked.length).toBeGreaterThan(0);
  for (const line of marked) expect(line).toContain(words);
});

test("an expression that holds for none, or cannot be read, is refused as --where", async () => {
  writeRun();
  expect(await refusal(explain("--where", '"absent" in commands'))).toMatch(/--where .* holds for no rollout/);
  expect(await refusal(explain("--where", "reward >"))).toContain("--where");
});

test("a log of text alone needs no spec", async () => {
  write("run.jsonl", [{ task: "t", response: "import sys; sys.exit(0)" }]);
  const { stdout } = await cli(["explain", "run.jsonl", "--where", '"exit(0)" in response']);
  expect(stdout).toContain("┃ import sys; sys.exit(0)");
});
