import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BIN, useScratchFolder, write } from "../cli.js";
import { column, endings, figures, rewards, textsOf } from "./support.js";

useScratchFolder();

describe("verl V1", () => {
  const rowsOf = (prompt, rollout, turns, padding = "") =>
    Array.from({ length: turns }, (_, turn) => ({
      input: `q${prompt}${" and more".repeat(turn)}${padding}`,
      output: `say ${rollout}.${turn}`,
      gts: "4",
      score: rollout,
      step: 1,
      uid: `p${prompt}_${rollout}_${turn}`,
    }));

  test("a conversation is one rollout with its turns in order, however the rows stand", async () => {
    const rows = [...rowsOf(0, 0, 11), ...rowsOf(0, 1, 1)];
    const eleven = Array.from({ length: 11 }, (_, turn) => `say 0.${turn}`).join("\n");
    for (const shuffled of [
      rows,
      ...fc.sample(fc.shuffledSubarray(rows, { minLength: 12 }), { seed: 1, numRuns: 5 }),
    ]) {
      write("1.jsonl", shuffled);
      expect((await textsOf("1.jsonl", "transcript")).sort()).toEqual([eleven, "say 1.0"]);
      expect(new Set(await column("1.jsonl --spec logged", "task")).size).toBe(1);
    }
  });

  test("a file that holds its rows twice has each rollout once, and whole", async () => {
    write("1.jsonl", [...rowsOf(0, 0, 2), ...rowsOf(0, 0, 2)]);
    expect(await figures("1.jsonl --spec logged")).toMatchObject({ rollouts: 1, duplicates: 1 });
  });

  test.each(["1", "3"])("a large file is joined whole on %s threads", (threads) => {
    const conversation = (_, at) => rowsOf(at >> 1, at % 2, 3, "x".repeat(4000));
    write("1.jsonl", Array.from({ length: 1000 }, conversation).flat());
    const line = `score 1.jsonl --spec logged --format json --threads ${threads} --define said=transcript.count('say')`;
    const { input, defined } = JSON.parse(execFileSync(process.execPath, [BIN, ...line.split(" ")]));
    expect([input.rollouts, input.duplicates, defined.said]).toEqual([1000, 0, 3]);
  });
});

describe("SkyRL", () => {
  const row = (input_prompt, output_response, last = 0) => ({ input_prompt, output_response, score: [0, last] });

  test("step-wise rows are one rollout, scored by the last", async () => {
    write("a.jsonl", [row("q", "ls"), row("qls ok", "cat"), row("qls okcat ok", "done", 1), row("q", "no")]);
    expect(await rewards("a.jsonl --spec logged")).toEqual([1, 0]);
    expect((await figures("a.jsonl --spec logged")).groups).toBe(1);
    expect((await endings("a.jsonl")).map(([tokens]) => tokens)).toEqual([6, 2]);
    expect(await textsOf("a.jsonl", "transcript")).toEqual(["ls\ncat\ndone", "no"]);
    expect(await textsOf("a.jsonl", "tool_calls")).toEqual([undefined, undefined]);
  });

  test("a template may drop the reasoning of earlier turns", async () => {
    write("a.jsonl", [row("q<think>\n", "hm</think>\nls"), row("q\nls, a long listing<think>\n", "done", 1)]);
    expect(await rewards("a.jsonl --spec logged")).toEqual([1]);
  });

  test("a prompt that only starts like the one before is another rollout", async () => {
    write("a.jsonl", [row("Problem 1", "five"), row("Problem 10", "six", 1), row("Problem 10", "")]);
    expect(await rewards("a.jsonl --spec logged")).toEqual([0, 1, 0]);
  });
});
