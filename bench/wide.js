// Every other command and container, small and large: node bench/wide.js [CASE...] [--runs N] [--scale X] [--against CHECKOUT]
import { CASES, SMALL_ROLLOUTS } from "./cases.js";
import { contest } from "./measure/contest.js";
import { readOptions } from "./measure/options.js";
import { count, megabytes, printHeader, printMachine, printMeasuredRow, ratio, seconds } from "./measure/table.js";

const { chosen, runs, scaled, against } = readOptions(CASES, 1);

printHeader([
  "case",
  `${SMALL_ROLLOUTS} rollouts`,
  `DuckDB, ${SMALL_ROLLOUTS}`,
  "rollouts",
  "large",
  "DuckDB, large",
  "speed",
  "memory",
  ...(against ? ["gain"] : []),
]);
for (const [name, entry] of chosen) {
  await printMeasuredRow(name, async () => {
    const rollouts = scaled(entry.rollouts);
    const small = await contest(entry, SMALL_ROLLOUTS, runs);
    const large = await contest(entry, rollouts, runs, entry.isNew ? undefined : against);
    const times = ({ ours, rival }) => [seconds(ours.seconds), seconds(rival?.seconds)];
    return [
      ...times(small),
      count(rollouts),
      ...times(large),
      ratio(large.rival?.ratio),
      megabytes(large.ours.megabytes),
      ...(against ? [ratio(large.other?.ratio)] : []),
    ];
  });
}
printMachine(runs);
