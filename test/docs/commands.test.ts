import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { BIN, cli, ROOT, useScratchFolder, write } from "../cli.js";
import { FENCED, PAGES, textOf } from "./pages.js";
import { writeSampleLogs } from "./sample-logs.js";

const IS_UPDATING = process.env.UPDATE_DOCS === "1";
const CUT = "…\n";

// Installs and benchmarks are too slow to run from here.
const NOT_RUN = /^(npm |(cd |node )bench)/;

const PREPARATIONS = {
  "docs/getting-started.md": writeSampleLogs,
  // Stands in for Spark with one partition.
  "docs/large-logs.md": () => {
    cpSync("fixtures/example/run.jsonl", "logs/run.jsonl");
    write("bin/spark-submit", `#!/bin/sh\nmkdir "$5"\ncat $4 | reward-audit convert "$6" "$7" "$8" >"$5/part-00000"\n`);
    chmodSync("bin/spark-submit", 0o755);
  },
};

let env = {};

useScratchFolder();
beforeEach(() => {
  cpSync(join(ROOT, "fixtures"), "fixtures", { recursive: true });
  for (const folder of ["bin", "node_modules"]) mkdirSync(folder);
  symlinkSync(BIN, "bin/reward-audit");
  symlinkSync(ROOT, "node_modules/reward-audit");
  env = { PATH: [resolve("bin"), dirname(process.execPath), process.env.PATH].join(delimiter) };
});

/** Runs a line as a reader would, checks its exit code, and returns what a terminal would show. */
function runLine(line) {
  const command = line.replace(/^npm ci && npx /, "");
  if (NOT_RUN.test(command) || command.trim() === "") return "";
  if (/^cd \S+$/.test(command)) {
    process.chdir(command.slice("cd ".length));
    return "";
  }
  const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1\n${command}`], { env, encoding: "utf8" });
  expect(status, `${line}\n${stdout}`).toBe(Number(/# exits (\d)$/.exec(line)?.[1] ?? 0));
  return stdout;
}

function cutLike(shown, output) {
  if (shown !== CUT && !shown.endsWith(`\n${CUT}`)) return output;
  return `${output.split("\n\n", shown.split("\n\n").length).join("\n\n").trimEnd()}\n${CUT}`;
}

/** The block's text, with the output that its commands give now. */
function runBlock(language, file, text) {
  if (file) write(file, text);
  else if (language === "sh") text.replaceAll("\\\n", "").split("\n").forEach(runLine);
  else if (language === "yaml") for (const [, line] of text.matchAll(/^ *- run: (.*)$/gm)) runLine(line);
  else if (language === "console") {
    const replay = (_all, line, shown) => `$ ${line}\n${cutLike(shown, runLine(line))}`;
    return text.replace(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm, replay);
  }
  return text;
}

test.each(PAGES)("%s shows what its commands do (npm run docs rewrites the output)", (page) => {
  PREPARATIONS[page]?.();
  const shown = textOf(page);
  const current = shown.replace(FENCED, (block, language, file, text) =>
    block.replace(`\n${text}`, () => `\n${runBlock(language, file, text)}`),
  );
  if (!IS_UPDATING) expect(shown).toBe(current);
  else if (current !== shown) writeFileSync(join(ROOT, page), current);
});

test("the commands in the table of fixtures/README.md run, and each mistake is caught", async () => {
  const fixtures = resolve("fixtures");
  const rows = [...textOf("fixtures/README.md").matchAll(/^\| *(?:`(\S+\/)`)? *\|.*\| `(.*)` *\|$/gm)];
  expect(rows.length).toBeGreaterThan(10);
  const expectExit = async (line, code) => expect((await cli(line)).code, `${process.cwd()}: ${line}`).toBe(code);
  for (const [, folder, line] of rows) {
    if (folder) process.chdir(join(fixtures, folder));
    const isMistake = folder?.startsWith("mistakes/");
    await expectExit(line, isMistake ? 1 : 0);
    if (isMistake) await expectExit("spec check spec.yaml", 1);
  }
  for (const folder of ["format-weight", "uncapped-penalty"]) {
    process.chdir(join(fixtures, "mistakes", folder));
    await expectExit("gate run.jsonl --spec repaired.yaml", 0);
    await expectExit("spec check repaired.yaml", 0);
  }
});
