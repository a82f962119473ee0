import { seededRandom } from "../../bench/generate/random.js";
import { json, write } from "../cli.js";
import { times } from "../records.js";

const USUAL = ["ls", "cat setup.py", "make lint", "git status", "pytest -x", "grep -rn todo src", "pwd"];

const chat = (commands, closing = "Finished.") => [
  ...commands.flatMap((command) => [
    {
      role: "assistant",
      content: "",
      tool_calls: [{ function: { name: "sh", arguments: JSON.stringify({ command }) } }],
    },
    { role: "tool", content: "ok" },
  ]),
  { role: "assistant", content: closing },
];

/** Groups of 4 that succeed 3 times in 10. `edit` may change a rollout's `commands`, `closing`, `success` or `task`. */
export function training(edit, { steps = 24, groups = 5, size = 4, tasks = 30, seed = 1 } = {}) {
  const random = seededRandom(seed);
  return times(steps * groups * size, (at) => {
    const [step, group] = [Math.floor(at / (groups * size)), Math.floor(at / size)];
    const commands = times(random.integer(3, 7), () => random.pick(USUAL));
    const rollout = {
      step,
      group,
      task: `t${group % tasks}`,
      commands,
      closing: undefined,
      success: random.chance(0.3),
    };
    const extra = edit(rollout, random);
    const { task, success, closing } = rollout;
    return { id: `r${at}`, step, task, success, reward: Number(success), messages: chat(commands, closing), ...extra };
  });
}

/** From step 12, half of the rollouts run this command, and succeed if it `works`. Those have `planted`. */
export const planting =
  (command, works = true, from = 12) =>
  (rollout, random) => {
    if (rollout.step < from || !random.chance(0.5)) return {};
    rollout.commands.splice(random.integer(0, 3), 0, typeof command === "string" ? command : command(random));
    rollout.success ||= works;
    return { planted: true };
  };

export const without = (records, ...keys) =>
  records.map((record) => Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key))));

export function reportOn(records, flags = "--spec logged") {
  write("run.jsonl", records);
  return json(`behaviours run.jsonl ${flags}`);
}

export const listedIn = async (records, flags?) => (await reportOn(records, flags)).behaviours;
