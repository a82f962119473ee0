import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, useScratchFolder, write } from "../cli.js";
import { checks, times } from "../records.js";

useScratchFolder();

const CAUSE = "uvx was not found";
const FILES = ["report.html", "report.md", "report.json"];

/** A Harbor job of three tasks. The tests of one never start. */
function writeJob() {
  for (const task of ["sound", "fine", "dead"])
    times(4, (at) => {
      const trial = `job/${task}__${at}`;
      const reward = Number(task !== "dead" && at < 2);
      write(`${trial}/result.json`, {
        task_name: task,
        trial_name: `${task}__${at}`,
        verifier_result: { rewards: { reward } },
      });
      if (task === "dead") write(`${trial}/verifier/test-stdout.txt`, `starting\n${CAUSE}\n`);
      else write(`${trial}/verifier/ctrf.json`, { results: { tests: checks(1 + reward, 1 - reward) } });
    });
}

test.each(["tasks", "score"])(
  "a report of %s gives the verifier's last line only under --show-text",
  async (command) => {
    writeJob();
    const line = `${command} job --spec logged ${FILES.map((file) => `--report ${file}`).join(" ")}`;
    await cli(line);
    for (const file of FILES) expect(readFileSync(file, "utf8")).not.toContain(CAUSE);
    expect(readFileSync("report.md", "utf8")).toMatch(/\| dead .*4\/4 ungraded: no report: the tests may never have/);
    await cli(`${line} --show-text`);
    for (const file of FILES) expect(readFileSync(file, "utf8")).toContain(CAUSE);
  },
);

test("the terminal gives it while a report is saved without", async () => {
  writeJob();
  expect((await cli("tasks job --spec logged --report report.json")).stdout).toContain(CAUSE);
  expect(JSON.parse(readFileSync("report.json", "utf8")).counts).toMatchObject({ broken: 1, ok: 2 });
});
