import { expect, test } from "vitest";
import { json, refusal, useScratchFolder, write } from "../cli.js";

useScratchFolder();

// One rollout with a reward of 0.25, which the zstd command stored as it is, with a checksum.
const FRAME = Buffer.from(
  "28b52ffd04585101007b227461736b223a2274222c2273756363657373223a747275652c22726577617264223a302e32357d0a0d13b57a",
  "hex",
);
const SKIPPABLE = Buffer.from("502a4d1800000000", "hex");

test("frames follow one another, with any number of skippable ones between", async () => {
  write("run.jsonl.zst", Buffer.concat([FRAME, ...Array(20_000).fill(SKIPPABLE), FRAME]));
  expect((await json("score run.jsonl.zst --spec logged")).metrics).toMatchObject({ successes: 2, mean_reward: 0.25 });
});

test("a changed digit fails the checksum", async () => {
  write("run.jsonl.zst", Buffer.from(FRAME.toString("latin1").replace("0.25", "0.75"), "latin1"));
  expect(await refusal("score run.jsonl.zst --spec logged")).toContain("checksum");
});
