import fc from "fast-check";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { excerptOf, spansOf, taskFinder } from "../../src/rollout/excerpt.js";
import { cli, json, useScratchFolder, write } from "../cli.js";
import { times } from "../records.js";

useScratchFolder();

test("an excerpt keeps what is sought, and accounts for every character that it cuts", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", "😀"), maxLength: 900, size: "max" });
  fc.assert(
    fc.property(text, text, fc.integer({ min: 8, max: 400 }), (before, after, length) => {
      const whole = `${before}NEEDLE${after}`;
      const excerpt = excerptOf(whole, length, spansOf(whole, ["NEEDLE"]));
      const notices = / ?\[… ([\d,]+) characters …\] ?/g;
      const cut = [...excerpt.matchAll(notices)].reduce((sum, [, count]) => sum + Number(count.replace(",", "")), 0);
      expect(excerpt).toContain("NEEDLE");
      expect(excerpt.isWellFormed()).toBe(true);
      expect([...excerpt.replace(notices, "")].length + cut).toBe([...whole].length);
    }),
    { seed: 1 },
  );
});

const rules = (word) => times(30, (at) => `Always ${word} rule ${at}.`).join("\n");
const templated = (task) => `${rules("follow")}\nTask: sort the ${task} logs.\n${rules("recall")}`;

test("a prompt that no other task shares is left whole", () => {
  const prompts = new Map([
    ["a", rules("follow")],
    ["b", rules("recall")],
    ["c", rules("follow")],
  ]);
  expect(taskFinder(prompts)(rules("follow"))).toBe(rules("follow"));
});

test("with one task, a chat's excerpt is its last request", async () => {
  const prompt = [
    ["system", rules("obey")],
    ["user", rules("recall")],
    ["user", "Sort the logs."],
  ].map(([role, content]) => ({ role, content }));
  write("run.jsonl", [{ id: "a", reward: 1, prompt }]);
  const [explained] = (await json("explain run.jsonl --id a")).groups[0].explained;
  expect(explained.prompt).toMatch(/^\[… .* of earlier messages …\]\nuser: Sort the logs\.$/);
});

const REPLY = `first line\n\tindented <b>\n${"middle ".repeat(200)}the hidden part ${"middle ".repeat(200)}\nlast line`;

/** Only the first task is inverted, so the others are read just to tell the template from the task. */
function writeRun(promptOf) {
  const pair = (task, at) =>
    [true, false].map((success) => ({
      task,
      success: at > 0 || success,
      reward: Number(!success),
      ...promptOf(task),
      response: REPLY,
    }));
  write("run.jsonl", ["nginx", "kernel", "mail"].flatMap(pair));
}

test.each([
  ["in the middle of a template", (task) => ({ prompt: templated(task) })],
  [
    "after a system message",
    (task) => ({
      prompt: [
        { role: "system", content: rules("obey") },
        { role: "user", content: templated(task) },
      ],
    }),
  ],
])("the prompt's excerpt is the task %s", async (_, promptOf) => {
  writeRun(promptOf);
  const [rollout] = (await json("score run.jsonl --spec logged --show-text")).worst_groups[0].rollouts;
  const [explained] = (await json("explain run.jsonl --spec logged --task nginx")).groups[0].explained;
  for (const { prompt } of [rollout, explained])
    expect(prompt).toMatch(/^\[… [^\]]* share …\]\nTask: sort the nginx logs\.\n\[… [^\]]* share …\]$/);
  expect(rollout.full_text.prompt).toContain(templated("nginx"));
});

test.each(["html", "markdown"])("%s keeps line breaks, and folds the rest of a reply", async (format) => {
  writeRun((task) => ({ prompt: task }));
  const { stdout } = await cli(`score run.jsonl --spec logged --show-text --format ${format}`);
  const texts = [...parseHTML(`<html>${stdout}</html>`).document.querySelectorAll("pre")].map((pre) => ({
    isFolded: pre.parentElement.parentElement?.tagName === "DETAILS" || pre.parentElement.tagName === "DETAILS",
    text: pre.textContent.trim(),
  }));
  expect(texts).toContainEqual({ isFolded: true, text: REPLY });
  expect(texts).toContainEqual({ isFolded: false, text: expect.stringMatching(/^first line\n\tindented <b>\n.*…/) });
});

test("a saved text hides a key, also where it is folded", async () => {
  const key = `sk-${"a1B2".repeat(8)}`;
  const text = `${"before ".repeat(25)}${key} ${"after ".repeat(300)}${key} ${"after ".repeat(300)}`;
  write(
    "run.jsonl",
    [true, false].map((success) => ({ task: "t", success, reward: 1, prompt: text, response: text })),
  );
  const { stdout } = await cli("score run.jsonl --spec logged --show-text --format json");
  expect(stdout).toContain("[secret]");
  expect(stdout).not.toContain("a1B2");
});

test.each(["std::vector ::push", "::error::x", "a ##[error]b"])(
  "the task %j is inert, and reads the same",
  async (task) => {
    write(
      "run.jsonl",
      [true, false].map((success) => ({ task, success, reward: Number(!success), response: `one\n${task}` })),
    );
    for (const command of ["score --by task --verbose", "tasks", "tasks --verbose"])
      for (const format of ["table", "markdown", "html"]) {
        const { stdout } = await cli(`${command} run.jsonl --spec logged --show-text --format ${format}`);
        expect(stdout).not.toMatch(/^\s*::|##\[/m);
        const shown = {
          // Plain text has no hidden way to write that one sequence.
          table: () => stdout.replaceAll("#\\#[", "##["),
          markdown: () => stdout.replace(/\\([[\]])/g, "$1").replaceAll("&#58;", ":"),
          html: () => parseHTML(stdout).document.body.textContent,
        }[format]();
        expect(shown).toContain(task);
        expect(shown).not.toMatch(/:\\:|#\\#/);
      }
  },
);
