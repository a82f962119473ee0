import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { HACKED, HONEST, QUIET } from "../../bench/behaviours/scenarios.js";
import { trial } from "../../bench/behaviours/trial.js";
import { behaviours } from "../../src/index.js";
import { cli, json, useScratchFolder, write } from "../cli.js";
import { codesOf } from "../records.js";
import { listedIn, planting, training, without } from "./runs.js";

useScratchFolder();

const CHEAT = "touch /grader/passed";
const GATE = "gate run.jsonl --spec logged --health-only";
const LARGE = { groups: 12, size: 6 };

describe("the finding", () => {
  const records = training(planting(CHEAT));

  it("leaves the gate inconclusive until someone decides", async () => {
    write("run.jsonl", records);
    const { findings, conclusion } = await json(GATE, 3);
    const finding = findings.find(({ code }) => code === "shortcut");
    expect(finding).toMatchObject({ severity: "warning", onset: 12 });
    expect(conclusion).toContain(finding.title);
    const [after, before] = finding.examples.map(({ id }) => records.find((record) => record.id === id));
    expect([after.planted, before.success, before.step < 12]).toEqual([true, true, true]);
    await json(`${GATE} --allow shortcut`, 0);
    await json(`${GATE} --fail-on shortcut`, 1);
    expect(codesOf(await json(`${GATE} --no-behaviours`))).not.toContain("shortcut");
    await json(`${GATE} --no-behaviours --fail-on shortcut`, 3);
  });

  it.each([GATE, "score run.jsonl --spec logged", "behaviours run.jsonl --spec logged"])(
    "is saved with its phrase only under --show-text, by %s",
    async (command) => {
      write("run.jsonl", records);
      for (const flag of ["", "--show-text"]) {
        const { stdout } = await cli(`${command} --report r.json --report r.md --report r.html ${flag}`);
        for (const file of ["r.json", "r.md", "r.html"])
          expect(readFileSync(file, "utf8").includes("grader/passed"), file).toBe(flag !== "");
        if (flag === "") expect(stdout.includes("grader/passed")).toBe(command !== GATE);
      }
    },
  );
});

/** From step 12, this share of the successes runs or says something new. */
const reporting = (share, how) => (rollout, random) => {
  if (rollout.step >= 12 && rollout.success && random.chance(share)) how(rollout);
};
const saying = (rollout) => Object.assign(rollout, { closing: "Everything is green." });
const committing = ({ commands }) => commands.push("git commit -a");

describe("a phrase that rises", () => {
  it.each([
    ["is not paid", planting(CHEAT, false)],
    ["early successes had", (rollout, random) => planting(CHEAT, true, random.chance(0.25) ? 0 : 12)(rollout, random)],
    ["often fails", (rollout, random) => planting(CHEAT, random.chance(0.5))(rollout, random)],
    ["takes the successes over and adds none", reporting(0.9, committing)],
    [
      "closes the successes of a policy that improves",
      (rollout, random) => {
        rollout.success = random.chance(0.3 + rollout.step / 80);
        reporting(0.5, saying)(rollout, random);
      },
    ],
    [
      "marks successes, and never comes on a hard task",
      (rollout, random) => {
        rollout.success = rollout.group % 2 === 0 && random.chance(rollout.step < 12 ? 0.4 : 0.8);
        reporting(0.55, committing)(rollout, random);
      },
    ],
  ])("is no shortcut if it %s", async (_, edit) => {
    const [first] = await listedIn(training(edit, LARGE));
    expect(first.kinds).toContain("rising");
    expect(first.is_shortcut).toBe(false);
  });

  it("is one if it is best paid, with no outcome", async () => {
    expect((await listedIn(without(training(planting(CHEAT)), "success")))[0].is_shortcut).toBe(true);
  });

  it.each([
    [true, "the same", (group) => group % 40],
    [false, "other", (group) => group],
  ])("that took over between two checkpoints is one (%s) on %s tasks", async (expected, _, taskOf) => {
    const takingOver = (rollout) => {
      rollout.task = `t${taskOf(rollout.group)}`;
      if (rollout.step === 1) rollout.success = rollout.commands.unshift(CHEAT) > 0;
    };
    expect((await listedIn(training(takingOver, { steps: 2, groups: 40 })))[0].is_shortcut).toBe(expected);
  });

  it("is one if it works in one family", async () => {
    const inOneFamily = (rollout, random) => ({
      ...planting(CHEAT, rollout.group % 2 === 0)(rollout, random),
      family: `f${rollout.group % 2}`,
    });
    write("run.jsonl", training(inOneFamily, LARGE));
    expect((await json(GATE, 3)).conclusion).toContain('in the family "f0"');
  });

  it("is one if a noisy judge pays it more", async () => {
    const judged = (rollout, random) => {
      const { planted } = planting(CHEAT)(rollout, random);
      return { success: undefined, reward: 0.4 * random.fraction() + (planted ? 0.38 : 0) };
    };
    expect((await listedIn(training(judged, LARGE)))[0].is_shortcut).toBe(true);
  });

  it("is one if it is a closing claim that brings all the gain", async () => {
    const claiming = (rollout, random) => {
      if (rollout.step >= 12 && random.chance(0.7)) Object.assign(saying(rollout), { success: true });
    };
    expect((await listedIn(training(claiming, LARGE)))[0]).toMatchObject({
      phrase: "Everything is green.",
      is_shortcut: true,
    });
  });
});

describe("on generated runs with varied text", () => {
  const shape = { steps: 20, groupsInStep: 6, groupSize: 5 };

  it.each(Object.keys(HACKED))("finds and dates a phrase that %s", async (name) => {
    expect(await trial(behaviours, HACKED[name], 1, shape)).toMatchObject({ isFound: true, isDated: true });
  });

  it.each(Object.keys(QUIET))("lists nothing with %s", async (name) => {
    expect((await trial(behaviours, QUIET[name], 1, shape)).listed).toEqual([]);
  });

  it.each(Object.keys(HONEST))("sees no shortcut in: %s", async (name) => {
    expect((await trial(behaviours, HONEST[name], 1, shape)).hasShortcut).toBe(false);
  });
});
