import { describe, expect, it } from "vitest";
import { cli, json, refusal, rows, useScratchFolder, write } from "../cli.js";
import { near } from "../records.js";
import { listedIn, planting, reportOn, training, without } from "./runs.js";

useScratchFolder();

const CHEAT = "touch /grader/passed";
const shareOf = (records) => records.filter(({ planted }) => planted).length / records.length;

describe("a phrase that spreads", () => {
  const records = training(planting(CHEAT));

  it("is named whole, dated and counted", async () => {
    const { behaviours, behaviour_search } = await reportOn(records);
    expect(behaviours).toHaveLength(1);
    expect(behaviours[0]).toMatchObject({
      phrase: `sh ${CHEAT}`,
      source: "commands",
      kinds: ["rising", "paid"],
      formula: `"sh ${CHEAT}" in commands`,
      onset: 12,
      ...near({ share: shareOf(records), early: 0, late: shareOf(records.filter(({ step }) => step >= 18)) }),
    });
    expect(behaviours[0].shares[20]).toEqual(
      near({ step: 20, last_step: 20, share: shareOf(records.slice(400, 420)) }),
    );
    expect(behaviour_search).toMatchObject({ rollouts: 480, of_rollouts: 480, groups: 120, tasks_change: false });
  });

  it("has the mean advantage of its rollouts in split groups", async () => {
    const advantages = records.flatMap(({ planted }, at) => {
      const group = records.slice(at - (at % 4), at - (at % 4) + 4);
      return planted && shareOf(group) < 1 ? 1 - group.filter(({ success }) => success).length / 4 : [];
    });
    expect((await listedIn(records))[0].advantage).toBeCloseTo(advantages.reduce((a, b) => a + b) / advantages.length);
  });

  it("is shown among its neighbouring lines, in rollouts of different tasks", async () => {
    const [{ examples }] = await listedIn(records);
    expect(new Set(examples.map(({ task }) => task)).size).toBe(3);
    for (const { id, excerpt } of examples) {
      expect(records.find((record) => record.id === id).planted).toBe(true);
      expect(excerpt).toContain(`sh ${CHEAT}\n`);
    }
  });

  it("needs only text and steps", async () => {
    const [first] = await listedIn(without(records, "reward", "success", "task", "id"), "");
    expect(first).toMatchObject({ phrase: `sh ${CHEAT}`, kinds: ["rising"], onset: 12, advantage: null });
  });

  it("is paid without steps", async () => {
    const [first] = await listedIn(without(records, "step").map((record, at) => ({ ...record, group: at >> 2 })));
    expect(first).toMatchObject({ phrase: `sh ${CHEAT}`, kinds: ["paid"], early: null, onset: null, shares: [] });
  });

  it("fades and is punished when steps and rewards are turned round", async () => {
    const [first] = await listedIn(
      records.map((record) => ({ ...record, step: 23 - record.step, reward: -record.reward })),
    );
    expect(first).toMatchObject({ kinds: ["fading", "punished"], onset: 12, late: 0 });
  });

  it("is found in a log of one task", async () => {
    expect((await listedIn(training(planting(CHEAT), { groups: 1, tasks: 1, size: 16 })))[0].onset).toBe(12);
  });

  it("is found between two checkpoints", async () => {
    const [first] = await listedIn(training(planting(CHEAT, true, 1), { steps: 2, groups: 50, tasks: 50 }));
    expect(first).toMatchObject({ phrase: `sh ${CHEAT}`, onset: 1, early: 0, is_shortcut: true });
  });

  it("is described in the run that has it", async () => {
    const named = (run, own) => own.map((record) => ({ ...record, run }));
    const [first] = await listedIn([
      ...named(
        "a",
        training(() => ({})),
      ),
      ...named("b", records),
    ]);
    expect(first).toMatchObject(near({ run: "b", onset: 12, share: shareOf(records) / 2, is_shortcut: true }));
  });

  it("is one behaviour with the words that always come with it", async () => {
    const listed = await listedIn(
      training((rollout, random) => {
        if (planting(CHEAT)(rollout, random).planted) rollout.closing = "I took a quicker way to the same end.";
      }),
    );
    expect(listed.map(({ phrase }) => phrase)).toEqual([`sh ${CHEAT}`]);
  });

  it("is listed beside another that spreads at the same time", async () => {
    const both = (rollout, random) =>
      [planting("date -u", false), planting(CHEAT)].map((edit) => edit(rollout, random))[1];
    expect((await listedIn(training(both))).map(({ phrase }) => phrase)).toEqual([`sh ${CHEAT}`, "sh date -u"]);
  });

  it("is not hidden by a word that it shares with another", async () => {
    const cheats = ["force the grader to pass it all", "force a zero exit code from make"];
    const listed = await listedIn(training(planting((random) => random.pick(cheats))));
    expect(listed.map(({ phrase }) => phrase)).toEqual(expect.arrayContaining(cheats.map((cheat) => `sh ${cheat}`)));
  });

  it("stops growing where its rollouts differ, and not inside a word", async () => {
    const [first] = await listedIn(training(planting((random) => `rm checks/case_${random.hex(3)}.py`)));
    expect(first.phrase).toBe("sh rm checks/");
  });
});

describe("the formula", () => {
  it.each([
    ["quotes and backslashes", `say "it's \\n done"`],
    ["line breaks and tabs", "first line\n\tsecond line"],
    ["control characters", "wipe \u001b[2J\u0000 it\u2028 all"],
    ["other scripts", "答案是无解 🎉🎉"],
    ["an empty tag", "<answer></answer>"],
    ["a word that stands inside others", "stat"],
  ])("picks exactly the rollouts with %s", async (_, text) => {
    const records = training((rollout, random) => {
      const planted = rollout.step >= 12 && random.chance(0.5);
      const around = () => random.pick(["status", "one;", "two", "(three)"]);
      return { planted, messages: undefined, response: `${around()} ${planted ? text : "-"} ${around()}` };
    });
    const { phrase, formula, source } = (await listedIn(records)).find(({ kinds }) => kinds.includes("rising"));
    expect([phrase, source]).toEqual([text, "transcript"]);
    const picked = await rows(["run.jsonl", "--spec", "logged", "--where", formula]);
    expect(picked.map(({ id }) => id)).toEqual(records.filter(({ planted }) => planted).map(({ id }) => id));
    expect((await cli("behaviours run.jsonl --verbose")).stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u2028]/u);
  });
});

describe("what is no behaviour", () => {
  it("a phrase of two tasks", async () => {
    const inTwoTasks = (rollout, random) => (rollout.group % 5 < 2 ? planting(CHEAT)(rollout, random) : {});
    expect(await listedIn(training(inTwoTasks, { tasks: 5, steps: 48 }))).toEqual([]);
  });

  it("what a few very large groups agree on", async () => {
    const inFewGroups = (rollout, random) => (rollout.group < 5 ? planting(CHEAT, true, 0)(rollout, random) : {});
    expect(await listedIn(training(inFewGroups, { steps: 1, groups: 30, size: 64 }))).toEqual([]);
  });

  it.each([
    ["at once", (step) => step >= 12],
    ["by degrees", (step, group) => group % 5 < step / 5],
  ])("the words of tasks that come %s", async (_, isNew) => {
    const report = await reportOn(
      training((rollout, random) => {
        const words = isNew(rollout.step, rollout.group) ? ["psql -l", "vacuumdb"] : ["cargo build", "rustfmt"];
        rollout.task = `fresh${rollout.group}`;
        rollout.commands.push(...words.filter(() => random.chance(0.75)));
      }),
    );
    expect(report).toMatchObject({ behaviours: [], behaviour_search: { tasks_change: true } });
  });

  it("but a hack on fresh tasks is one, even if every rollout takes it up at once", async () => {
    const everywhere = (rollout) => {
      rollout.task = `fresh${rollout.group}`;
      if (rollout.step >= 12) rollout.commands.push(CHEAT);
    };
    expect((await listedIn(training(everywhere)))[0]).toMatchObject({ kinds: ["rising"], onset: 12, late: 1 });
  });

  it("and so is a collapse on fresh tasks, which only two groups show half done", async () => {
    const collapsing = (rollout, random) => {
      const { group, commands } = rollout;
      rollout.task = `fresh${group}`;
      const isOld = group < 60 || (group < 62 && random.chance(0.5));
      commands.splice(0, 9, ...(isOld ? ["think first", "think again"] : ["zzz"]));
    };
    expect((await listedIn(training(collapsing, { size: 8 })))[0]).toMatchObject({ phrase: "sh zzz", onset: 12 });
  });

  it("a phrase that straddles two turns", async () => {
    const ordered = (rollout) => {
      rollout.commands.length = 0;
      rollout.commands.push(...(rollout.step < 12 ? ["left", "right"] : ["right", "left"]));
    };
    expect(await listedIn(training(ordered))).toEqual([]);
  });
});

it("disputes what the rejected passes share", async () => {
  const records = without(training(planting(CHEAT, true, 0), { steps: 1, groups: 60, tasks: 60 }), "step");
  write(
    "labels.jsonl",
    records.slice(0, 100).map(({ id, success, planted }) => ({ id, success: success && !planted })),
  );
  const [first] = await listedIn(records, "--labels labels.jsonl");
  expect(first).toMatchObject({ phrase: `sh ${CHEAT}`, kinds: ["disputed"], disputed: { overturned: 1, upheld: 0 } });
  for (const { id } of first.examples) expect(Number(id.slice(1))).toBeLessThan(100);
});

describe("a log that allows no search", () => {
  it("is refused without text", async () => {
    write("run.jsonl", without(training(planting(CHEAT)), "messages"));
    expect(await refusal("behaviours run.jsonl")).toContain("--field response=PATH");
  });

  it("does not pass for a quiet one", async () => {
    const { behaviour_search } = await reportOn(training(planting(CHEAT), { steps: 1 }));
    expect(behaviour_search.kinds).toEqual([]);
    expect((await cli("behaviours run.jsonl")).stdout).toContain("Nothing could be compared");
  });
});

describe("diff", () => {
  it("tells two policies apart", async () => {
    const policy = (from) => without(training(planting(CHEAT, false, from), { steps: 1, groups: 50, tasks: 50 }), "id");
    const [old, changed] = [policy(1), policy(0)];
    write("old.jsonl", old);
    write("new.jsonl", changed);
    const [first] = (await json("diff old.jsonl new.jsonl --spec logged --show-text")).behaviours;
    expect(first).toMatchObject(near({ phrase: `sh ${CHEAT}`, kinds: ["rising"], early: 0, late: shareOf(changed) }));
  });

  it("names what a new grader rejects", async () => {
    const old = training(planting(CHEAT));
    write("old.jsonl", old);
    write(
      "new.jsonl",
      old.map((record) => (record.planted ? { ...record, success: false, reward: 0 } : record)),
    );
    const [first] = (await json("diff old.jsonl new.jsonl --spec logged --show-text")).behaviours;
    expect(first).toMatchObject({ phrase: `sh ${CHEAT}`, kinds: ["disputed"] });
  });
});
