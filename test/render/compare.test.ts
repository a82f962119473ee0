import { expect, it } from "vitest";
import { cli, useScratchFolder, write } from "../cli.js";
import { pageOf, rowsOf, sectionOf, textOf } from "../html/support.js";
import { times } from "../records.js";

useScratchFolder();

/** Only in the last of 16 families is a failure paid like a success. The specs rank every group alike. */
function writeRun() {
  const family = (at) => [
    { task: `t${at}`, family: `f${at}`, success: true, x: at === 15 ? 2 : 1 },
    { task: `t${at}`, family: `f${at}`, success: false, x: at === 15 ? 1.5 : 0.5 },
  ];
  write("run.jsonl", times(16, family).flat());
}
const compare = (...formulas) => ["compare", "run.jsonl", ...formulas.flatMap((formula) => ["--formula", formula])];
/** As spec files, whose scale is meant. */
function compareFiles(...formulas) {
  for (const [at, expr] of formulas.entries())
    write(`formula_${at + 1}.yaml`, {
      components: [
        { type: "formula", params: { expr } },
        { type: "success", weight: 0 },
      ],
    });
  return ["compare", "run.jsonl", ...formulas.flatMap((_, at) => ["--spec", `formula_${at + 1}.yaml`])];
}
const [LOOSE, TIGHT] = ["x", "x if success else x / 2"];
const flowing = (text) => text.replace(/\s+/g, " ");

it("leads with what changed, though no pair did", async () => {
  writeRun();
  const text = flowing((await cli(compareFiles(LOOSE, TIGHT))).stdout);
  // Successes earn 17. Failures earn 9, then 4.5.
  expect(text).toMatch(/^Against formula_1, formula_2 lowers .* from 34\.6% to 20\.9% and .* from 1 to 0\./);
  expect(text).toContain("prefer formula_2");
  expect(text).toContain("Failure reward mass 34.6% ✓ 20.9%");
});

it("says so when the second spec is worse", async () => {
  writeRun();
  const text = flowing((await cli(compareFiles(TIGHT, LOOSE))).stdout);
  expect(text).toMatch(/formula_2 raises .* from 20\.9% to 34\.6%.* prefer formula_1/);
});

it("prefers no spec that merely restates the outcome", async () => {
  writeRun();
  expect((await cli(compareFiles(LOOSE, "1 if success else 0"))).stdout).not.toContain("prefer");
});

it("puts every family on the page, that which changed most first, and each spec's findings", async () => {
  writeRun();
  const page = await pageOf(compareFiles(LOOSE, TIGHT));
  const rows = rowsOf(sectionOf(page, "By family"));
  expect(rows).toHaveLength(16);
  expect(rows[0].slice(0, 2)).toEqual(["f15", "1 → 0"]);
  expect(textOf(sectionOf(page, "Under formula_1"))).toContain("1 failure scores ≥ 1");
  expect(textOf(page.body)).not.toContain("JSON");
});

it("fits four specs on one screen, and names each one's errors", async () => {
  const records = times(12, (at) => [
    { task: `t${at}`, family: `f${at % 2}`, success: true, x: 1, truncated: true },
    { task: `t${at}`, family: `f${at % 2}`, success: false, x: at / 8, truncated: true },
  ]);
  write("run.jsonl", records.flat());
  const { stdout } = await cli(compare(LOOSE, TIGHT, "-x", "x * 3"));
  expect(stdout.trimEnd().split("\n").length).toBeLessThanOrEqual(24);
  expect(stdout).toMatch(/^! formula_3: .*(inversions|outranks)/m);
  expect(stdout).toMatch(/^\? Under every spec: /m);
});

it("marks a finding that every spec has on the page's verdicts", async () => {
  write(
    "run.jsonl",
    times(10, (at) => ({ task: "t", success: at === 0, x: 1 / (2 + at), truncated: true })),
  );
  expect(textOf((await pageOf(compare("x", "abs(x)"))).body)).toContain("As under every spec: 10 rollouts");
});
