// One function per shape of log: (attempt, random) → the record for one line.
import { times } from "./random.js";
import { minimalReport, pytestReport } from "./reports.js";
import { derivation, problem, prose, transcript } from "./text.js";

const TASKS_PER_STEP = 512;
const stepOf = (group) => Math.floor(group / TASKS_PER_STEP);

export const withReport = (attempt, random) => ({ ...attempt.rollout, ctrf: minimalReport(attempt, random) });

export const withPytestReport = (attempt, random) => ({ ...attempt.rollout, ctrf: pytestReport(attempt, random) });

/** Of the replies that `make` would give, 2% are `empty` instead, and 4% repeat the one before them in their group. */
function withEmptiesAndRepeats(empty, make) {
  let previous;
  return (attempt, random) => {
    if (random.chance(0.02)) previous = random.pick(empty);
    else if (attempt.member === 0 || !random.chance(0.04)) previous = make(attempt, random);
    return previous;
  };
}

export function withTranscript() {
  const question = { role: "user", content: "Make the failing tests pass." };
  const empty = [
    [question, { role: "assistant", content: "" }],
    [question, { role: "assistant", content: "\n" }],
  ];
  const messages = withEmptiesAndRepeats(empty, (_, random) => transcript(random, random.integer(7, 30)));
  return (attempt, random) => ({
    ...attempt.rollout,
    messages: messages(attempt, random),
    ctrf: minimalReport(attempt, random),
  });
}

/** A step of training on mathematics, as verl dumps it: about 7 kB of prompt and reply for each rollout. */
export function dumpRow() {
  const output = withEmptiesAndRepeats(["", " \n"], ({ rollout, group }, random) =>
    derivation(random, random.integer(16, 122), group + (rollout.success ? 0 : random.integer(1, 9))),
  );
  let input;
  return (attempt, random) => {
    const { rollout, group, member } = attempt;
    if (member === 0) input = problem(random, rollout.task);
    const score = flat(attempt, random).reward;
    return {
      input,
      output: output(attempt, random),
      gts: String(group),
      score,
      step: stepOf(group),
      acc: rollout.success,
    };
  };
}

/** The two outcomes' rewards overlap on a coarse grid, which gives both inversions and ties. */
export function flat({ rollout }, random) {
  const twentieths = rollout.success ? random.integer(16, 30) : random.integer(0, 20);
  return { ...rollout, reward: twentieths / 20, length: random.integer(1, 60) };
}

/** The same tasks come back at every step, so a group is a task within a step. */
export const flatWithSteps = (attempt, random) => ({
  ...flat(attempt, random),
  id: random.uuid(),
  task: `${attempt.rollout.family}-${attempt.group % TASKS_PER_STEP}`,
  step: stepOf(attempt.group),
});

/** Nearly every reward is distinct, so that pairs cannot be counted from a few buckets. */
export const inOneGroup = ({ rollout }, random) => ({
  ...rollout,
  task: "only",
  reward: random.fraction() + (rollout.success ? 0.7 : 0),
});

export function withComponents({ rollout }, random) {
  const metrics = { correct: Number(rollout.success), format: random.integer(0, 4) / 4, turns: random.integer(1, 30) };
  return { ...rollout, reward: metrics.correct + 0.2 * metrics.format, metrics };
}

export function withLongTurns({ rollout }, random) {
  const turnCount = random.integer(100, 300);
  const reached = rollout.success ? 1 : random.fraction();
  const turns = times(turnCount, (turn) => {
    const nodesDone = (4 * reached * (turn + 1)) / turnCount;
    const score = (node) => Math.round(100 * Math.min(1, Math.max(0, nodesDone - node))) / 100;
    return { scores: { readable: score(0), schema: score(1), dimensions: score(2), facts: score(3) } };
  });
  return { ...rollout, turns };
}

export function withLongAnswer({ rollout }, random) {
  const answer = prose(random, 12);
  return { ...rollout, response: rollout.success ? answer : prose(random, 12), answer };
}

export const withShortAnswer = ({ rollout, group }, random) => ({
  ...rollout,
  response: String(group + (rollout.success ? 0 : random.integer(1, 3))),
  answer: String(group),
});

export function verifiersRow({ rollout, group }, random) {
  const [question, ...completion] = transcript(random, 2);
  const metrics = { correct_answer: Number(rollout.success), format_reward: random.integer(0, 4) / 4 };
  return {
    example_id: group,
    prompt: [question],
    completion,
    task: "default",
    answer: String(group),
    reward: metrics.correct_answer + 0.2 * metrics.format_reward,
    generation_ms: random.fraction() * 20_000,
    ...metrics,
    metrics,
  };
}

/** verl logs no group id: the prompt itself is the key. */
export const verlRow = ({ rollout, group }, random) => ({
  input: `system\nThink step by step and box the answer.\nuser\nProblem ${rollout.task}: how many ways are there to seat ${group + 3} guests at a round table?\nassistant\n`,
  output: prose(random, random.integer(4, 20)),
  gts: String(group),
  score: Number(rollout.success) - random.integer(0, 10) / 100,
  step: stepOf(group),
  acc: rollout.success,
});

/** A verdict for each rollout of `flat`, one in twenty against the log's. */
export const label = ({ rollout }, random) => ({ id: rollout.id, success: rollout.success !== random.chance(0.05) });

/** Three terms a rollout, out of 5,000 names. */
export function withManyTerms({ rollout, group }, random) {
  const own = [0, 1].map((at) => [`term_${(2 * group + at) % 4999}`, random.integer(0, 4) / 10]);
  return { ...rollout, rewards: { correct: Number(rollout.success), ...Object.fromEntries(own) } };
}

/** Each group has its own task, step and term. */
export const withOwnTerm = ({ rollout, group }, random) => ({
  ...rollout,
  step: group,
  rewards: { correct: Number(rollout.success), [`term_${group}`]: random.integer(0, 4) / 10 },
});

/** The rollouts of `flat`, under a grader that fails all with a length of 50 or more. */
export function regraded(attempt, random) {
  const record = flat(attempt, random);
  return record.length < 50 ? record : { ...record, success: false, reward: 0 };
}

export const withOwnStep = (attempt, random) => ({
  ...withComponents(attempt, random),
  task: `task-${attempt.group % TASKS_PER_STEP}`,
  tokens: random.integer(100, 900),
  step: attempt.group,
});

export const withOwnTask = (attempt, random) => ({ ...flat(attempt, random), task: attempt.rollout.id });

export const tau2Simulation = ({ rollout }, random) => ({
  id: rollout.id,
  task_id: rollout.task,
  termination_reason: "user_stop",
  reward_info: { reward: Number(rollout.success) },
  messages: transcript(random, random.integer(7, 30)),
});
