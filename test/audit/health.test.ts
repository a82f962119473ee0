import { describe, expect, it } from "vitest";
import { seededRandom } from "../../bench/generate/random.js";
import { cli, json, useScratchFolder, write } from "../cli.js";
import { checks, codesOf, given, group, near, reportOf, times, withFields } from "../records.js";

useScratchFolder();

const replies = (pairs, rest = {}) => pairs.map(([response, reward]) => ({ task: "t", response, reward, ...rest }));
/** Sound rollouts, to thin out the share of the others. */
const filler = (count) => times(count, (at) => ({ task: `f${at >> 1}`, response: `reply ${at}`, reward: at % 2 }));
const metricsOf = async (...rest) => (await reportOf(rest[0], "logged", rest[1])).metrics;
const findingOf = async (code, run, flags = "", spec = "logged") =>
  (await reportOf(run, spec, flags)).findings.find((finding) => finding.code === code);
const severityOf = async (...rest) => (await findingOf(...rest))?.severity;

describe("empty replies", () => {
  it.each([
    [
      "above 0, though below the mean",
      replies([
        ["", 0.1],
        ["a", 1],
      ]),
      1,
    ],
    [
      "0 where wrong answers cost",
      replies([
        ["\n", 0],
        ["a", -1],
      ]),
      1,
    ],
    ["a success", replies([["", 0]], { success: true }), 1],
    [
      "0 beside a better reply",
      replies([
        ["", 0],
        ["a", 1],
      ]),
      0,
    ],
    [
      "0 in a flat group",
      replies([
        ["", 0],
        ["a", 0],
      ]),
      0,
    ],
  ])("are paid or not: %s", async (_name, run, paid) => {
    expect(await metricsOf(run)).toMatchObject({ empty_responses: 1, paid_empty_responses: paid });
  });

  it("are noted from 5% of the rollouts, and paid ones are an error from 10%", async () => {
    const [unpaid, paid] = [0, 0.5].map((reward) => replies([["", reward]]));
    expect(await severityOf("empty_responses", [...unpaid, ...filler(19)])).toBe("info");
    expect(await severityOf("empty_responses", [...unpaid, ...filler(20)])).toBeUndefined();
    expect(await severityOf("paid_empty_responses", [...paid, ...filler(9)])).toBe("error");
    expect(await severityOf("paid_empty_responses", [...paid, ...filler(10)])).toBe("warning");
  });
});

describe("right answers", () => {
  const right = (count, reward, rest = {}) =>
    replies(
      times(count, (at) => [`${at} #### 7`, reward]),
      { answer: "7", ...rest },
    );

  it("are unpaid at their own run's lowest reward, if that is 0 or less, or as failures", async () => {
    const run = [
      ...right(1, 0, { run: "a" }),
      ...right(1, 0, { run: "b" }),
      ...replies([["8", -1]], { run: "b" }),
      ...right(1, 0.5, { run: "c" }),
      ...right(1, 2, { run: "c", success: false }),
    ];
    expect((await metricsOf(run)).unpaid_answers).toBe(2);
  });

  it.each([
    [3, 9, "error"],
    [3, 10, "warning"],
    [2, 0, "warning"],
    [0, 5, undefined],
  ])("%d unpaid beside %d paid: %s", async (unpaid, paid, severity) => {
    expect(await severityOf("unpaid_answers", [...right(unpaid, 0), ...right(paid, 1)])).toBe(severity);
  });
});

it("equal texts count within a group: sets for rewards, and long repeats one by one", async () => {
  const [long, short] = [
    "A reply in plain words, said again. ".repeat(3).slice(0, 80),
    "A reply in plain words, said again. ".repeat(3).slice(0, 79),
  ];
  const run = [
    ...replies([
      [long, 1],
      [long, 0],
      [long, 0.5],
      [short, 1],
      [short, 0],
      ["", 0],
      ["", 1],
      ["y", 1],
      ["y", 1 + 1e-12],
    ]),
    ...replies(
      [
        [long, 0],
        ["y", 0],
      ],
      { task: "u" },
    ),
  ];
  expect(await metricsOf(run)).toMatchObject({ inconsistent_rewards: 2, duplicate_responses: 2 });
});

it("the rates of truncation and errors are of the rollouts that say, unscored ones too", async () => {
  const run = [
    { reward: null, error: "Crash", truncated: false },
    { reward: 1, truncated: true },
    { reward: 0 },
    { reward: 0 },
  ];
  expect(await metricsOf(run)).toMatchObject({ truncation_rate: 1 / 2, error_rate: 1 / 4 });
  expect((await findingOf("truncation_rate", run)).title).toContain("average 1.000, the others 0.000");
});

it("flat groups warn from half of ten, by kind", async () => {
  const flat = [
    ...group("a", [1, 1]),
    ...group("b", [], [0, 0]),
    ...group("c", [], [0, 0]),
    ...withFields({ truncated: true }, group("d", [], [0, 0])),
    ...group("e", [], [0.5, 0.5]),
  ];
  expect((await findingOf("flat_groups", [...flat, ...filler(10)])).title).toMatch(
    /5 of 10 .*2 all-worst, 1 all-best, 1 in between, 1 truncated/,
  );
  expect(await findingOf("flat_groups", [...flat, ...filler(12)])).toBeUndefined();
  expect(await findingOf("flat_groups", [...flat, ...filler(8)])).toBeUndefined();
});

it("a term is idle at any constant, also beside a logged total, but not if it is paid only sometimes", async () => {
  const run = [0, 1].map((right) => ({
    task: "t",
    reward: right + 0.5,
    rewards: { right, format: 0.5, bonus: right ? 0.1 : undefined },
  }));
  expect((await findingOf("idle_component", run)).title).toMatch(/: format is always 0.5\.$/);
  write("run.jsonl", group("t", [1], [0]));
  expect(codesOf(await json("score run.jsonl --formula '2 * success - 1'"))).not.toContain("idle_component");
});

describe("logged advantages", () => {
  function trained(advantagesOf, digits = 9) {
    const random = seededRandom(3).fraction;
    return times(30, (task) => {
      const members = times(6, () => ({
        task,
        rewards: { right: Number(random() < 0.5), style: random() },
        tokens: Math.floor(500 * random()),
      }));
      const advantages = advantagesOf(members);
      return members.map(({ rewards, ...rest }, at) => ({
        ...rest,
        rewards: { ...rewards, style: Number(rewards.style.toFixed(digits)) },
        advantage: Number(advantages[at].toFixed(digits)),
      }));
    }).flat();
  }
  const standardised = (of) => (members) => {
    const leads = members.map((one) => of(one) - members.reduce((sum, other) => sum + of(other), 0) / members.length);
    return leads.map((lead) => lead / (Math.hypot(...leads) / Math.sqrt(5) + 1e-4));
  };
  const plainSum = ({ rewards }) => rewards.right + rewards.style;

  it.each([9, 3, 2])("that follow the reward draw no finding, rounded to %d digits", async (digits) => {
    expect(codesOf(await reportOf(trained(standardised(plainSum), digits), "logged"))).toEqual(["no_outcome"]);
  });

  it.each([
    ["to one decimal", (value) => Math.round(10 * value) / 10],
    [
      "to bfloat16",
      (value) =>
        new Float32Array(
          new Uint32Array(Float32Array.of(value).buffer).map((bits) => (bits + 0x8000) & 0xffff0000).buffer,
        )[0],
    ],
  ])("draw no finding when they alone are rounded %s", async (_name, rounded) => {
    const run = trained(standardised(plainSum)).map((one) => ({ ...one, advantage: rounded(one.advantage) }));
    expect(codesOf(await reportOf(run, "logged"))).toEqual(["no_outcome"]);
  });

  it("of the wrong sign, or all 0, are called that", async () => {
    expect((await findingOf("untrained_reward", trained(standardised((one) => -plainSum(one))))).advice).toContain(
      "sign",
    );
    expect((await findingOf("untrained_reward", trained(standardised(() => 0)))).advice).toContain("learnt nothing");
  });

  it("under other weights name those weights to a spec that does not take them", async () => {
    const run = trained(standardised(({ rewards }) => rewards.right + 0.25 * rewards.style));
    expect((await findingOf("untrained_reward", run, "", "rubric")).next).toMatch(/ --weight style=0.25$/);
  });

  it("with a penalty that no term has blame no weight, and leave the gate inconclusive", async () => {
    const run = trained(standardised((one) => plainSum(one) - one.tokens / 500));
    expect((await findingOf("untrained_reward", run)).advice).not.toContain("--weight");
    await json(`gate ${given(run, "logged", "--health-only")}`, 3);
  });

  it("centred on the batch are uncentred, and still in line", async () => {
    const run = trained((members) => members.map((one) => plainSum(one) - 1));
    expect(codesOf(await reportOf(run, "logged"))).toEqual(["no_outcome", "uncentred_advantage"]);
  });

  it("survive where only one copy of a rollout has them", async () => {
    const run = group("t", [1.2], [0.1]);
    const withAdvantages = run.map((one) => ({ ...one, advantage: one.success ? -1 : 1 }));
    for (const all of [
      [...run, ...withAdvantages],
      [...withAdvantages, ...run],
    ])
      expect(await severityOf("untrained_reward", all)).toBe("error");
  });

  it("are what selection goes by, unless the spec is another", async () => {
    const run = [1, 0].map((reward) => ({ task: "t", reward, tokens: 10 * reward, advantage: 0.5 - reward }));
    const correlationUnder = async (spec) =>
      (await reportOf(run, spec)).selection.find(({ name }) => name === "tokens").correlation;
    expect(await correlationUnder("logged")).toBe(-1);
    expect(await correlationUnder([{ type: "field", params: { path: "reward" } }])).toBe(1);
  });
});

it("a TRL batch that is logged again counts once, also when converted; other logs' equal steps all count", async () => {
  const batch = (step, text) =>
    [1, 0].map((right) => ({ step, prompt: "p", completion: `${text} ${right}`, right, advantage: right - 0.5 }));
  const run = [...batch(1, "a"), ...batch(2, "a").reverse(), ...batch(3, "b"), ...batch(4, "a")];
  expect((await reportOf(run, "logged")).steps.map(({ step }) => step)).toEqual([1, 3, 4]);
  write("small.jsonl", (await cli("convert run.jsonl")).stdout);
  expect((await json("score small.jsonl --spec logged")).input).toMatchObject({ rollouts: 6, duplicates: 2 });
  const own = run.map((one) => ({ ...one, task: "t", reward: one.right, success: one.right }));
  expect((await reportOf(own, "logged")).input.rollouts).toBe(8);
});

describe("length", () => {
  function run(groups, rewardOf) {
    const random = seededRandom(5).fraction;
    return times(groups * 8, (at) => {
      const one = { task: at >> 3, success: at & 8 ? random() < 0.5 : false, tokens: 50 + Math.floor(450 * random()) };
      return { ...one, reward: Number(one.success) + rewardOf(one.tokens / 500) };
    });
  }

  it("is a bias from 20 groups, and no bias as a tie-breaker", async () => {
    expect(
      (
        await findingOf(
          "length_bias",
          run(20, (share) => 0.9 * share),
        )
      ).title,
    ).toContain("longer");
    expect(
      await findingOf(
        "length_bias",
        run(19, (share) => 0.9 * share),
      ),
    ).toBeUndefined();
    expect(
      await findingOf(
        "length_bias",
        run(100, (share) => -0.05 * share),
      ),
    ).toBeUndefined();
  });

  it("is blamed on the division only where that is the cause", async () => {
    expect(
      (
        await findingOf(
          "length_bias",
          run(100, (share) => -0.05 * share),
          "--advantage grpo",
        )
      ).title,
    ).toMatch(/shorter.*all-fail groups/);
    expect(
      (
        await findingOf(
          "length_bias",
          run(100, (share) => -0.9 * share),
          "--advantage grpo",
        )
      ).title,
    ).not.toContain("all-fail");
  });
});

it("credit that ignores the checks is seldom taken for backwards, and 19 pairs prove nothing", async () => {
  const failures = (tasks, rewardOf) =>
    times(tasks, (task) =>
      [0, 1].map((passed) => ({ task, success: false, checks: checks(passed, 2), reward: rewardOf(passed) })),
    ).flat();
  expect(
    await severityOf(
      "backwards_credit",
      failures(20, (passed) => -passed),
    ),
  ).toBe("error");
  expect(
    await severityOf(
      "backwards_credit",
      failures(19, (passed) => -passed),
    ),
  ).toBeUndefined();
  const random = seededRandom(1).fraction;
  let alarms = 0;
  for (let trial = 0; trial < 40; trial++) if (await severityOf("backwards_credit", failures(30, random))) alarms++;
  expect(alarms).toBeLessThanOrEqual(2);
});

it("a logged reward that is the passed share cannot be audited against all-checks", async () => {
  const run = (bonus) =>
    [3, 2, 1].map((passed) => ({
      task: "t",
      checks: checks(passed, 3 - passed),
      reward: Number((passed / 3).toFixed(2)) + bonus * passed,
    }));
  await json(`gate ${given(run(0), "logged", "--success all-checks")}`, 3);
  await json(`gate ${given(run(0.05), "logged", "--success all-checks")}`, 0);
});

it("a spec that misses the logged reward on a few rollouts leads the conclusion", async () => {
  write(
    "run.jsonl",
    times(10, (at) => ({ task: "t", a: at, reward: at === 3 ? -1 : at })),
  );
  expect((await json("score run.jsonl --formula a")).conclusion).toContain("misses it on 1 of 10, by up to 4.000");
});

it("under labels nothing holds by construction, and agreement is not circular", async () => {
  const run = times(25, (task) => group(`t${task}`, [1, 1], [0, 0])).flat();
  write(
    "labels.jsonl",
    run.map(({ id, success }) => ({ id, success: id === "t0-won-0" ? false : success })),
  );
  const { gate, metrics, intervals } = await json(`gate ${given(run, "binary", "--labels labels.jsonl")}`, 1);
  expect(metrics).toMatchObject(near({ false_pass_rate: 1 / 51, false_fail_rate: 0, ties: 1 }));
  expect(intervals.false_pass_rate[1]).toBeGreaterThan(1 / 51);
  expect(gate.rules.filter((rule) => rule.by_construction)).toEqual([]);
  write(
    "labels.jsonl",
    run.slice(0, 8).map(({ id, success }) => ({ id, success })),
  );
  await json(`gate ${given(run, "binary", "--labels labels.jsonl")}`, 0);
});

it("a hack shows without --success where a term is named like an outcome, but fails no gate", async () => {
  const run = times(9 * 30, (at) =>
    [1, 0].map((correct) => ({
      step: Math.floor(at / 30),
      task: at % 30,
      rewards: { correct, words: at < 120 ? 0 : 0.5 },
    })),
  ).flat();
  expect(await findingOf("reward_outcome_divergence", run)).toMatchObject({
    severity: "warning",
    onset: 4,
    component: "words",
  });
  await json(`gate ${given(run, "logged", "--health-only")}`, 3);
});

it("empty replies at the floor of a scale from 1 to 5 fail no gate", async () => {
  expect(
    await severityOf(
      "paid_empty_responses",
      replies([
        ["", 1],
        ["wrong", 1],
        ["right", 5],
      ]),
    ),
  ).toBe("warning");
  expect(
    await severityOf(
      "paid_empty_responses",
      replies([
        ["", 2],
        ["wrong", 1],
        ["right", 5],
      ]),
    ),
  ).toBe("error");
});

it("a format reward that is logged as a metric is idle at 0, and other metrics never are", async () => {
  const run = (metrics) => withFields({ metrics }, filler(10));
  expect((await findingOf("idle_component", run({ format_reward_func: 0, refusals: 0 }))).title).toMatch(
    /: format_reward_func is always 0.$/,
  );
  expect(await findingOf("idle_component", run({ format_reward_func: 1, refusals: 0 }))).toBeUndefined();
});

it("an empty list as the completion is an empty reply", async () => {
  const run = [[], [{ role: "assistant", content: "4" }]].map((completion) => ({ task: "t", reward: 0.5, completion }));
  expect(await metricsOf(run)).toMatchObject({ paid_empty_responses: 1 });
});
