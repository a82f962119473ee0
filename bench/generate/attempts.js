export const GROUP_SIZE = 8;

/** Family → the most checks that one of its tasks has. */
const MOST_CHECKS = { sql: 50, parser: 36, devops: 24, math: 50, web: 43 };
const FEWEST_CHECKS = 4;
const FAMILIES = Object.keys(MOST_CHECKS);

export const DIVISORS = {
  version: 1,
  fallback: 82,
  divisors: Object.fromEntries(FAMILIES.map((family) => [family, Math.round(MOST_CHECKS[family] * 0.9)])),
};

export function taskAt(index) {
  const family = FAMILIES[index % FAMILIES.length];
  return { task: `${family}-${index}`, family };
}

/** What every shape of log shares: who tried which task, how it ended, and how many checks the task has. */
export function* attempts(count, random) {
  for (let group = 0; group * GROUP_SIZE < count; group++) {
    const { task, family } = taskAt(group);
    const checkCount = random.integer(FEWEST_CHECKS, MOST_CHECKS[family]);
    // Squared, so that hard tasks and all-fail groups are common, as they are early in training.
    const passRate = random.fraction() ** 2;
    for (let member = 0; member < GROUP_SIZE; member++) {
      const rollout = { id: `${task}/${member}`, task, family, success: random.chance(passRate) };
      yield { rollout, group, member, checkCount };
    }
  }
}
