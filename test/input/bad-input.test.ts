import { chmodSync, linkSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { beforeEach, describe, expect, test } from "vitest";
import { cli, json, jsonLines, refusal, rows, useScratchFolder, write } from "../cli.js";
import { zstd } from "../containers/builders.js";
import { checks, figures, harborTrial, report, rewards } from "../formats/support.js";

useScratchFolder();

const GOOD = '{"task": "t", "success": true, "reward": 1}\n';

describe("lines", () => {
  test("Python's NaN and Infinity parse, and leave a rollout unscored", async () => {
    write("log.jsonl", `\ufeff${GOOD}\r\n\n{"reward": NaN}\r\n{"reward": -Infinity}\n{"reward": 2, "loss": Infinity}`);
    expect(await rewards("log.jsonl --spec logged")).toEqual([1, null, null, 2]);
  });

  test.each(["{oops}", '{"reward": 1', "42", "{'reward': 1}"])("%s stops the run, unless skipped", async (bad) => {
    write("log.jsonl", `${GOOD}\n${bad}\n${GOOD}`);
    expect(await refusal("score log.jsonl --spec logged")).toMatch(/^error: log.jsonl:3: .*--skip-malformed.\n$/);
    expect(await figures("log.jsonl --spec logged --skip-malformed")).toMatchObject({ rollouts: 2, malformed: 1 });
  });

  test("a last line torn at any byte is counted, with a warning", async () => {
    const last = Buffer.from('{"task": "é", "reward": 0.5}');
    for (let length = 1; length < last.length; length++) {
      write("log.jsonl", Buffer.concat([Buffer.from(GOOD), last.subarray(0, length)]));
      const { stdout, stderr } = await cli("score log.jsonl --spec logged --format json");
      expect(stderr).toContain("log.jsonl:2 (a torn last line)");
      expect(JSON.parse(stdout).input).toMatchObject({ rollouts: 1, malformed: 1 });
    }
  });
});

describe("limits", () => {
  beforeEach(() => write("log.jsonl", GOOD));

  test("a line's size", async () => {
    write("log.jsonl.zst", zstd(`${GOOD}{"text": "`, { character: "x", times: 2 ** 32 }, '"}\n'));
    expect(await refusal("score log.jsonl.zst --spec logged")).toContain(
      "log.jsonl.zst:2: cannot be read: a line longer than 64 MiB",
    );
  });

  test("nesting, in a log and in a spec", async () => {
    const deep = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;
    write("deep.jsonl", `${GOOD}{"x": ${deep}}\n`);
    write("spec.yaml", `components: ${deep}`);
    expect(await refusal("score deep.jsonl --spec logged")).toContain("deeper than 1,000 levels");
    expect(await refusal("score log.jsonl --spec spec.yaml")).toContain("spec.yaml");
  });

  test("YAML aliases, many or circular", async () => {
    const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
    write("spec.yaml", ["a0: &a0 [x]", ...levels].join("\n"));
    expect(await refusal("score log.jsonl --spec spec.yaml")).toMatch(/alias/i);
    write("spec.yaml", "name: &loop [*loop]\ncomponents: [{type: success}]");
    expect(await refusal("score log.jsonl --spec spec.yaml")).toContain("spec.yaml:1");
  });

  test("a document, a spec and a linked report of gigabytes", async () => {
    write("huge.json", '{\n"samples": [\n1,\n2,\n'.padEnd(1000));
    truncateSync("huge.json", 3 * 2 ** 30);
    write("linking.jsonl", [{ success: true, ctrf: "huge.json" }]);
    expect(await refusal("score huge.json --spec logged --threads 1")).toContain("huge.json:5");
    expect(await refusal("score log.jsonl --spec huge.json")).toContain("Is it the right file?");
    expect((await figures("linking.jsonl --spec spr")).reports.malformed).toBe(1);
  });
});

describe("text from a log stays text", () => {
  const TEXTS = [
    "\u001b[2J\u009b1m\u202e",
    "x\n::error::y",
    "::error::y",
    "##[error]y",
    "<img src=x>]]>",
    "[a](https://example.com)",
    "a|b`c",
    "=1+1",
    "@SUM(1)",
  ];
  const STEERING = /[^\P{Cc}\n]|\u202e|^\s*::|##\[/mu;

  beforeEach(() => {
    const rollout = (text, success) => ({
      id: `${text}${success}`,
      task: text,
      family: text,
      success,
      rewards: { [text]: success ? 1 : 2 },
      checks: [{ name: text, status: "passed" }],
    });
    write(
      "log.jsonl",
      TEXTS.flatMap((text) => [rollout(text, true), rollout(text, false)]),
    );
    write("spec.yaml", { name: TEXTS.join(" "), extends: "rubric" });
  });

  test.each([
    "score log.jsonl --spec spec.yaml --by task --verbose",
    "score log.jsonl --spec spec.yaml --format json",
    "score log.jsonl --spec spec.yaml --success nowhere",
    "gate log.jsonl --spec spec.yaml",
    "gate log.jsonl --spec spec.yaml --format ctrf",
    "compare log.jsonl --spec spec.yaml --spec spr",
    "explain log.jsonl --spec spec.yaml --task ::error::y",
    "checks log.jsonl",
    "tune log.jsonl --spec spec.yaml",
    "convert log.jsonl",
  ])("in %s", async (line) => {
    const { stdout, stderr } = await cli(line);
    expect(stdout + stderr).toContain("error");
    expect(stdout + stderr).not.toMatch(STEERING);
  });

  test.each(["score --by task", "gate"])("in the Markdown of %s", async (command) => {
    const { stdout } = await cli(`${command} log.jsonl --spec spec.yaml --format markdown`);
    const prose = stdout.replace(/^ {4}.*$/gm, "");
    expect(stdout).not.toMatch(STEERING);
    expect(prose).toContain("&lt;img");
    expect(prose).not.toMatch(/<img|(?<!\\)\]\(|https:\/\/example|a\|b/);
  });

  test("in JUnit", async () => {
    const { stdout } = await cli("gate log.jsonl --spec spec.yaml --format junit");
    expect(stdout).not.toMatch(STEERING);
    expect(
      stdout.replace(/<\/?(\?xml|testsuites?|testcase|failure|error|system-out)( [a-z]+="[^"<>]*")*[/?]?>/g, ""),
    ).not.toMatch(/[<>]/);
  });

  test("in CSV no cell is a formula, and in JSON nothing is lost", async () => {
    await cli("score log.jsonl --spec spec.yaml --out rows.csv");
    const cells = parse(readFileSync("rows.csv")).flat();
    expect(cells).toContain("'=1+1");
    expect(cells.filter((cell) => /^[=+@-]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
    expect((await rows("log.jsonl --spec spec.yaml")).map(({ task }) => task)).toEqual(
      // A task of several lines is taken for a prompt.
      TEXTS.flatMap((text) => Array(2).fill(text.includes("\n") ? expect.stringMatching(/^prompt-/) : text)),
    );
  });

  test.each(["__proto__", "constructor"])("%s is an ordinary name", async (name) => {
    write(
      "log.jsonl",
      `{"task": "${name}", "success": false, "rewards": {"${name}": 2}, "checks": ${JSON.stringify(checks(2))}}\n`,
    );
    write("log.csv", `task,success,rewards.${name},${name}.polluted\nt,0,2,1\n`);
    write("f.csv", `task,family\n${name},${name}\n`);
    write("d.yaml", `divisors:\n  ${name}: 8\n`);
    write("converted.jsonl", (await cli("convert log.jsonl log.csv")).stdout);
    expect(await rewards("log.jsonl --spec fdr --families f.csv --divisors d.yaml")).toEqual([0.25]);
    expect(await rewards(`log.jsonl log.csv --spec rubric --weight ${name}=3`)).toEqual([6, 6]);
    expect(await rewards("converted.jsonl --spec rubric")).toEqual([2, 2]);
    expect({}.polluted).toBeUndefined();
  });
});

describe("output files", () => {
  beforeEach(async () => {
    write("run/log.jsonl", [{ task: "t", family: "f", success: true, reward: 1, ctrf: "report.json" }]);
    write("run/report.json", report(checks(1)));
    write("job/result.json", { n_total_trials: 1 });
    write("job/t__a/result.json", harborTrial("t", "a", 1));
    write("job/t__a/verifier/ctrf.json", report(checks(1)));
    write("spec.json", { extends: "spr", name: "mine", divisors: "d.csv" });
    write("d.csv", "family,divisor\nf,2\n");
    write("f.csv", "task,family\nt,f\n");
    write("config.json", { spec: "spr" });
    write("baseline.json", await json("score run --spec spr"));
    symlinkSync("run/log.jsonl", "soft.jsonl");
    linkSync("run/log.jsonl", "hard.jsonl");
  });

  test.each([
    "score run/log.jsonl --spec spr --out ./run/../run/log.jsonl",
    "score run --spec spr --out soft.jsonl",
    "score run/*.jsonl --spec spr --out hard.jsonl",
    "convert run --out run/log.jsonl",
    "score run --spec spr --report run/report.json",
    "score job --spec spr --report job/result.json",
    "score job --spec spr --report job/t__a/result.json",
    "score job --spec spr --report job/t__a/verifier/ctrf.json",
    "score run --spec spec.json --report spec.json",
    "score run --spec spec.json --out d.csv",
    "score run --spec spr --families f.csv --out f.csv",
    "score run --config config.json --report config.json",
    "gate run --spec spr --baseline baseline.json --max-increase ties=0 --report baseline.json",
    "calibrate run --force --out run/report.json",
  ])("never replace an input: %s", async (line) => {
    const file = line.split(" ").at(-1);
    const before = readFileSync(file, "utf8");
    expect(await refusal(line)).toContain("this file is an input");
    expect(readFileSync(file, "utf8")).toBe(before);
  });

  test.each(["convert", "score --spec logged"])("are left as they were when %s fails late", async (command) => {
    write("late.jsonl", `${GOOD.repeat(20_000)}{oops\n`);
    write("out/old.jsonl", "old");
    for (const name of ["old", "new"]) await refusal(`${command} late.jsonl --out out/${name}.jsonl`);
    expect([readdirSync("out"), readFileSync("out/old.jsonl", "utf8")]).toEqual([["old.jsonl"], "old"]);
  });

  test("keep their permissions, and a link stays a link", async () => {
    write("private.jsonl", jsonLines([]));
    chmodSync("private.jsonl", 0o600);
    symlinkSync("private.jsonl", "latest.jsonl");
    await cli("convert run --out latest.jsonl");
    expect(JSON.parse(readFileSync("private.jsonl", "utf8")).reward).toBe(1);
    expect(statSync("private.jsonl").mode & 0o777).toBe(0o600);
  });
});
