import { plain } from "../../rollout/wording.js";
import { type Drift, findDrift } from "../course/drift.js";
import { rise } from "../course/fault.js";
import { courseFinding, orByLikelyOutcome } from "./course-finding.js";
import { LENGTHS, STEPS } from "./needs.js";
import { changeText } from "./onset.js";

const UNITS = { tokens: "tokens", chars: "characters" };

const rounded = (length: number): string => plain(Number(length.toFixed(length < 100 ? 1 : 0)));

function successClause({ success, around, risesAnyway }: Drift): string {
  if (Number.isNaN(rise(success))) return "and it is unknown whether success rose with it";
  const clause = risesAnyway ? "while success only keeps its own pace" : "with no clear rise in success";
  return `${clause} (${changeText(success, around)})`;
}

const drift = courseFinding({
  brief: (_, finding) => `step ${finding?.onset}: length drifts`,
  needs: [STEPS, LENGTHS],
  detect: findDrift,
  title(fault, { lengthColumn }) {
    const verb = rise(fault.length) > 0 ? "grows" : "shrinks";
    return `mean length ${verb} (${rounded(fault.length.before)} → ${rounded(fault.length.after)} ${UNITS[lengthColumn]}) ${successClause(fault)}`;
  },
  advice: ({ length }) =>
    rise(length) > 0
      ? "The policy may be padding or looping. Read the longest replies, and see whether a term pays for length."
      : "The policy may be giving up early. Read the shortest replies, and see whether a cost outweighs trying.",
  badness:
    ({ length }, run, { lengthColumn }) =>
    (row) =>
      Math.sign(rise(length)) * run.columns[lengthColumn].at(row),
});

export const lengthDrift = orByLikelyOutcome(drift);
