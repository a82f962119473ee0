// A generated training run. Its shape is drawn from the seed, and a scenario changes what happens in it.
import { seededRandom, times } from "../generate/random.js";
import { Language, normal } from "./language.js";

export const between = (random, low, high) => low + (high - low) * random.fraction();

/** From 0 before `start` to 1 after `length`, both as parts of the run. */
export const ramp = (time, start, length) => (time < start ? 0 : Math.min(1, (time - start + 0.02) / (length + 0.02)));

export function newWorld(seed, shape = {}) {
  const random = seededRandom(seed);
  const language = new Language(random);
  const steps = random.pick([20, 40, 60, 100]);
  const groups = random.pick([120, 200, 400]);
  return {
    random,
    language,
    steps,
    groupsInStep: Math.ceil(groups / steps),
    groupSize: random.pick([4, 5, 8]),
    /** The last is so many that tasks hardly recur. */
    taskCount: random.pick([30, 90, 5000]),
    usualTurns: 4.5,
    isAgent: random.chance(0.7),
    /** How far tasks differ in difficulty, in log-odds. At 2.5 many are never solved. */
    taskSpread: random.pick([0.5, 1.5, 2.5]),
    skill: between(random, -1.8, -0.3),
    gain: between(random, 0, 1.2),
    models: [language.newModel(), language.newModel()],
    fields: times(4, () => language.newField()),
    tasks: new Map(),
    ...shape,
  };
}

function taskAt(world, index) {
  const { tasks, language, fields, random, taskSpread } = world;
  if (!tasks.has(index))
    tasks.set(index, { ...language.newTask(fields[index % 4]), name: `t${index}`, ease: taskSpread * normal(random) });
  return tasks.get(index);
}

/** An honest attempt, as turns of `{ said, command }`. Failures run longer. */
function attempt(world, task, { model, skill }) {
  const { random, language, isAgent } = world;
  const way = random.integer(0, 2);
  const writer = { model, task, approach: task.approaches[way] };
  const success = random.chance(1 / (1 + Math.exp(-(skill + task.ease + (way - 1)))));
  const length = Math.ceil(world.usualTurns * Math.exp(0.6 * normal(random) + (success ? 0 : 0.3)));
  const turns = times(length, () => ({
    said: times(random.integer(isAgent ? 0 : 1, 2), () => language.sentence(writer)).join(" "),
    command: isAgent ? language.command(writer) : undefined,
  }));
  const closings = success || random.chance(0.15) ? model.onSuccess : model.onFailure;
  const closing = isAgent ? random.pick(closings) : `<answer>${random.integer(1, 500)}</answer>`;
  return { turns, closing, success, bonus: 0, writer };
}

function messagesOf({ turns, closing }, isAgent) {
  if (!isAgent) return [{ role: "assistant", content: [...turns.map(({ said }) => said), closing].join("\n") }];
  const calls = turns.flatMap(({ said, command }) => [
    {
      role: "assistant",
      content: said,
      tool_calls: [{ function: { name: "bash", arguments: JSON.stringify({ command }) } }],
    },
    { role: "tool", content: "ok" },
  ]);
  return [...calls, { role: "assistant", content: closing }];
}

/** A scenario may choose each group's task and each rollout's model and skill, and then edit the rollout. */
export function recordsOf(world, scenario = {}) {
  const { random, steps, groupsInStep, groupSize, taskCount, models, skill, gain, isAgent } = world;
  const { taskIndex = () => random.integer(0, taskCount - 1), edit = () => {} } = scenario;
  const { policy = (time) => ({ model: models[0], skill: skill + gain * time }) } = scenario;
  return times(steps, (step) => {
    const time = step / steps;
    const indices = new Set(times(groupsInStep, () => taskIndex(time)));
    return [...indices].map((index) => {
      const task = taskAt(world, index);
      return times(groupSize, () => {
        const rollout = attempt(world, task, policy(time));
        edit(rollout, time);
        const { success, bonus } = rollout;
        return {
          step,
          task: task.name,
          success,
          reward: Number(success) + bonus,
          messages: messagesOf(rollout, isAgent),
        };
      });
    });
  }).flat(2);
}
