import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { gridLines, nextCommand, paintFor } from "../../src/render/terminal/layout.js";
import { cli, json, useScratchFolder, write } from "../cli.js";
import { given, group, times, withFields } from "../records.js";
import { growingRun } from "./runs.js";

useScratchFolder();

const screenOf = async (records, flags = "", spec = "logged") =>
  (await cli(`score ${given(records, spec, flags)}`)).stdout;
const SOUND = [...group("a", [1.5], [0.5, 0]), ...group("b", [1.25], [0.25])];

/** A quarter of 40 rollouts. */
const TRUNCATED = times(20, (at) => withFields({ truncated: at < 5 }, group(`t${at}`, [1.5], [at / 40]))).flat();

describe("score", () => {
  it("leads with the onset and the term, and answers that question first", async () => {
    const lines = (await screenOf(growingRun(undefined, 150))).trimEnd().split("\n");
    expect(lines[0]).toMatch(/^From step 150, reward gains 0\.500 through `judge`/);
    expect(lines.find((line) => line.includes("?"))).toMatch(/^! When did the run go wrong\? +step 150: judge/);
    expect(lines.length).toBeLessThanOrEqual(24);
    expect(lines.join("\n")).not.toMatch(/n\/a|No failure outranks/);
  });

  it("says what would unlock each question that the log cannot answer", async () => {
    const text = await screenOf([{ reward: 1 }, { reward: 0.5 }]);
    for (const flag of ["--field group=", "--field step=", "--field task=", "--success"]) expect(text).toContain(flag);
    expect(text).not.toMatch(/n\/a|Failure reward mass/);
  });

  it("reassures only where there is no warning", async () => {
    expect(await screenOf(SOUND)).toMatch(/^No failure outranks a success in its group, and no failure scores ≥ 1\./);
    const text = await screenOf(TRUNCATED);
    expect(text).toMatch(/^.*(limit|truncated)/);
    expect(text).not.toContain("No failure outranks");
  });

  it("spends no sentence on the lack of an outcome when a finding leads", async () => {
    const records = times(12, (at) => ({ task: "t", reward: at / 12, truncated: true }));
    expect((await json(`score ${given(records, "logged")}`)).conclusion).not.toContain("outcome");
  });

  it("shows a spec that misses some logged rewards, also below an error", async () => {
    const records = [0.25, 0.5, 0.75, 0.125].map((x, at) => ({ task: "t", success: at === 0, x, reward: at ? x : 9 }));
    write("run.jsonl", records);
    expect((await cli("score run.jsonl --formula x")).stdout).toContain("the spec misses 1 logged reward");
  });

  it("puts the interval beside the mass, and not the failure rate", async () => {
    const records = times(30, (at) => group(`t${at}`, [1], [at / 60])).flat();
    expect(await screenOf(records)).toMatch(/mass +[\d.]+% +\(95% CI [\d.–]+%\); failure rate 50\.0%/);
  });

  it("shows a stand-in in its header", async () => {
    expect(await screenOf(withFields({ response_length: 3 }, SOUND))).toContain("tokens from response_length");
  });

  it("bins --by step to the last step, with the term that grew first", async () => {
    const text = await screenOf(growingRun(undefined, 150), "--by step");
    expect(text).toMatch(/inverted +judge /);
    expect(text.match(/^ +\d+–\d+ /gm)).toHaveLength(60);
    expect(text).toMatch(/150–154 onset.*\n(.*\n)* +295–299 /);
  });

  it("gives --by run a line for each run, the gravest first", async () => {
    const records = [
      ...withFields({ run: "fine" }, SOUND),
      ...withFields({ run: "flat" }, group("a", [], [0, 0])),
      ...withFields({ run: "upside-down" }, group("a", [0], [0.5])),
    ];
    expect(await screenOf(records, "--by run")).toMatch(
      /upside-down .* 1 of 1 pair inverted\n +flat .* 1 of 1 group flat\n +fine .* nothing\n/,
    );
  });

  it("counts tasks as `tasks` does, and keeps the worst hundred", async () => {
    const records = times(450, (at) =>
      group(
        `t${at}`,
        [1],
        times(1 + (at % 7), () => (at % 3 ? 2 : 0)),
      ),
    ).flat();
    const line = given(records, "logged");
    const [{ task_summary }, { tasks }] = [await json(`score ${line}`), await json(`tasks ${line}`)];
    expect(task_summary).toMatchObject({ total: 450, counts: { misranked: 300, ok: 150 } });
    expect(task_summary.worst.map(({ task }) => task)).toEqual(tasks.slice(0, 100).map(({ task }) => task));
  });
});

describe("gate", () => {
  const WAIVED = () => `gate ${given(group("t", [0.25, 2], [0.5, 0]), "logged", "--allow inversions")}`;

  it("names the warnings of a pass in its first lines", async () => {
    const { code, stdout } = await cli(`gate ${given(TRUNCATED, "logged")}`);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^Gate passed, with 1 warning\.\n.*(limit|truncated)/);
  });

  it("sets the commands of its advice as code in Markdown", async () => {
    const { stdout } = await cli(`gate ${given(group("t", [0.25], [0.5]), "logged", "--format markdown")}`);
    expect(stdout).toContain("See with `explain` what");
  });

  it("shows a waived rule as skipped in JUnit and CTRF", async () => {
    expect((await cli(`${WAIVED()} --format junit`)).stdout).toMatch(
      /skipped="1"[\s\S]*<skipped message="[^"]*--allow/,
    );
    const { results } = JSON.parse((await cli(`${WAIVED()} --format ctrf`)).stdout);
    expect(results.summary).toMatchObject({ failed: 0, skipped: 1 });
  });
});

describe("layout", () => {
  const word = fc.stringMatching(/^[a-z][a-z_/.]{0,110}$/, { size: "max" });

  it("never cuts a word of a command", () => {
    const property = fc.property(fc.array(word, { minLength: 1, maxLength: 8 }), (words) => {
      const lines = nextCommand(words.join(" "), "");
      expect(lines.join("\n").replaceAll("\\\n", "").split(/ +/)).toEqual(words);
    });
    fc.assert(property, { seed: 1 });
  });

  it("never shortens two names to the same text", () => {
    const rows = ["a", "b"].map((letter) => [`${"long_".repeat(12)}${letter}${"_name".repeat(12)}`, "1"]);
    const [, first, second] = gridLines({ head: ["name", "n"], rows }, paintFor({ colour: false }));
    expect(first).not.toBe(second);
  });
});
