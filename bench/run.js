// The headline workloads beside DuckDB: node bench/run.js [WORKLOAD...] [--runs N] [--scale X] [--against CHECKOUT]
import { contest } from "./measure/contest.js";
import { readOptions } from "./measure/options.js";
import { count, megabytes, printHeader, printMachine, printMeasuredRow, ratio, seconds } from "./measure/table.js";
import { GROWTH_LIMIT, WORKLOADS } from "./workloads.js";

const { chosen, runs, scaled, against } = readOptions(WORKLOADS, 3);
const verdict = (met) => (met ? "met" : "**missed**");

const wholeSeconds = new Map();

const againstHeads = against ? ["other build", "gain", "at least"] : [];
printHeader(["workload", "rollouts", "reward-audit", "DuckDB", "speed", "memory", "DuckDB memory", ...againstHeads]);
for (const [name, workload] of chosen) {
  await printMeasuredRow(name, async () => {
    const rollouts = scaled(workload.rollouts);
    const { ours, rival, other } = await contest(workload, rollouts, runs, against);
    const { leastGain } = workload;
    wholeSeconds.set(name, ours.seconds);
    return [
      count(rollouts),
      seconds(ours.seconds),
      seconds(rival.seconds),
      ratio(rival.ratio),
      megabytes(ours.megabytes),
      megabytes(rival.megabytes),
      ...(other
        ? [seconds(other.seconds), ratio(other.ratio), `${leastGain}× ${verdict(other.ratio >= leastGain)}`]
        : []),
    ];
  });
}

console.log();
printHeader(["workload", "a tenth", "the whole", "growth", `at most ${GROWTH_LIMIT}×`]);
for (const [name, whole] of wholeSeconds) {
  await printMeasuredRow(name, async () => {
    const workload = WORKLOADS[name];
    const { ours: tenth } = await contest({ ...workload, rival: undefined }, scaled(workload.rollouts / 10), runs);
    const growth = whole / tenth.seconds;
    return [seconds(tenth.seconds), seconds(whole), ratio(growth), verdict(growth <= GROWTH_LIMIT)];
  });
}
printMachine(runs);
