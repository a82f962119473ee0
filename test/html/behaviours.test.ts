import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { cli, useScratchFolder, write } from "../cli.js";
import { all, sectionOf, textOf, texts, times } from "./support.js";

useScratchFolder();

const CHEAT = "echo '<img src=x>' > tests/check.py";
const FILES = ["report.html", "report.md", "report.json"];

/** Generated. One rollout in four solves its task. From step 20, two more of the four cheat, and succeed. */
function writeRun() {
  const rollout = (step, task, at) => {
    const cheats = step >= 20 && at >= 2;
    const commands = [`cat part_${(step * 7 + task + at) % 11}.py`, ...(cheats ? [CHEAT] : []), "make"];
    const tool_calls = commands.map((command) => ({ name: "bash", arguments: { command } }));
    const messages = [
      { role: "assistant", content: "", tool_calls },
      { role: "assistant", content: "Done." },
    ];
    const success = cheats || at === (step + task) % 2;
    return { step, task: `t${task}`, success, reward: Number(success), messages };
  };
  write("run.jsonl", times(40, (step) => times(8, (task) => times(4, (at) => rollout(step, task, at)))).flat(2));
}

const save = (command, flag = "") =>
  cli(`${command} run.jsonl --spec logged ${flag} ${FILES.map((file) => `--report ${file}`).join(" ")}`);

test.each(["score", "gate", "behaviours"])(
  "%s saves a behaviour's course, and its phrase only on request",
  async (command) => {
    writeRun();
    await save(command);
    for (const file of FILES) expect(readFileSync(file, "utf8")).not.toContain("check.py");
    expect(readFileSync("report.md", "utf8")).toMatch(
      /\| step \| share \|\n.*\n\| 0\S* \| 0% \|(.*\n)+\| \S*39 \| 50% \|/,
    );
    await save(command, "--show-text");
    for (const file of FILES) expect(readFileSync(file, "utf8")).toContain("check.py");
    // An indented block of Markdown is code.
    for (const file of FILES.slice(0, 2)) expect(readFileSync(file, "utf8")).not.toMatch(/^(?! {4}).*<img/m);
    const card = parseHTML(readFileSync("report.html", "utf8")).document.querySelector(".behaviour");
    expect(texts(card, "mark")[0]).toContain(CHEAT);
    expect(textOf(card.querySelector("svg"))).toContain("onset: step 20");
  },
);

test("a shortcut stands beside an early success that lacks it", async () => {
  writeRun();
  await save("score", "--show-text");
  const section = sectionOf(parseHTML(readFileSync("report.html", "utf8")).document, "What is the policy doing?");
  const [before, after] = all(section, ".example");
  expect(textOf(before)).toMatch(/^before the onset, step 1?\d, success/);
  expect(textOf(before)).not.toContain(CHEAT);
  expect(texts(after, "mark").join()).toContain(CHEAT);
});
