import { times } from "./random.js";
import { code, NOUNS, VERBS } from "./text.js";

const STATUSES = ["passed", "failed", "skipped", "pending", "other"];
const START_SECONDS = 1_750_000_000;

const checkName = (index) => `test_${VERBS[index % VERBS.length]}_${NOUNS[Math.floor(index / VERBS.length)]}`;

/** Some failures pass every check and a few successes miss one, so that no audit is trivially zero. */
function statuses({ rollout, checkCount }, random) {
  const passRate = rollout.success ? 0.998 : Math.min(1, random.fraction() * 1.05);
  return times(checkCount, () => {
    if (random.chance(0.02)) return "skipped";
    return random.chance(passRate) ? "passed" : "failed";
  });
}

function report(tool, tests, start, stop) {
  const counts = STATUSES.map((status) => [status, tests.filter((test) => test.status === status).length]);
  const summary = { tests: tests.length, ...Object.fromEntries(counts), start, stop };
  return { results: { tool, summary, tests } };
}

/** Only the keys that CTRF requires, as the JavaScript reporters write in their minimal mode. */
export function minimalReport(attempt, random) {
  const tests = statuses(attempt, random).map((status, index) => ({
    name: checkName(index),
    status,
    duration: random.integer(0, 120),
  }));
  const start = (START_SECONDS + attempt.group) * 1000;
  return report({ name: "jest" }, tests, start, start + random.integer(200, 9000));
}

/** As pytest-json-ctrf writes it: float seconds, snake_case keys and a trace for each failure. */
export function pytestReport(attempt, random) {
  const sessionStart = START_SECONDS + attempt.group + random.fraction();
  let clock = sessionStart;
  const tests = statuses(attempt, random).map((status, index) => {
    const start = clock;
    const duration = random.fraction() / 20;
    clock += duration;
    const file = "test_outputs.py";
    const test = {
      name: `${file}::${checkName(index)}`,
      status,
      duration,
      start,
      stop: clock,
      retries: 0,
      file_path: file,
    };
    if (status !== "failed") return test;
    return { ...test, raw_status: "call_failed", trace: code(random, 2), message: "AssertionError" };
  });
  return report({ name: "pytest", version: "8.4.1" }, tests, sessionStart, clock);
}
