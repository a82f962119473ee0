import { wants } from "../../rollout/rollout.js";
import { fields } from "../../rollout/selection.js";
import { asNumber, isObject, objectsIn, TOLERANCE } from "../../rollout/values.js";
import { selectMessages } from "../transcript.js";
import { entriesUnder, outcomeFrom } from "./entries.js";
import type { Format } from "./format.js";

const GRADES = new Map<unknown, number>([
  ["C", 1],
  ["I", 0],
  ["P", 0.5],
  ["N", 0],
]);

/** Null for a sample that the scorer left unscored. */
function gradeOf(value: unknown): number | null {
  const word = typeof value === "string" ? value.toLowerCase() : value;
  const grade = GRADES.get(value) ?? (word === "yes" ? 1 : word === "no" ? 0 : asNumber(value));
  return grade === undefined || Number.isNaN(grade) ? null : grade;
}

function gradesOf(scores: unknown): [name: string, grade: number | null][] {
  return Object.entries(isObject(scores) ? scores : {}).flatMap(([scorer, score]): [string, number | null][] => {
    const value = isObject(score) ? score.value : undefined;
    if (!isObject(value)) return [[scorer, gradeOf(value)]];
    return Object.entries(value).map(([key, part]) => [`${scorer}.${key}`, gradeOf(part)]);
  });
}

export const inspect: Format = {
  name: "inspect",
  title: "Inspect",
  takes: { success: "the only score ≥ 1", group: "sample id", reward: "Σ scores" },
  scorePaths: /^scores\./,
  withheld: ["input", "messages", "output", "events", "attachments", "store", "scores"],
  recognises: (record) => isObject(record.eval) && (Array.isArray(record.samples) || isObject(record.plan)),
  select: ({ needs }) =>
    fields({
      id: true,
      epoch: true,
      scores: fields({}, fields({ value: true })),
      target: wants(needs, "answer"),
      messages: selectMessages(needs),
    }),
  nesting: entriesUnder("samples"),
  mapper(file, { sample: logs }) {
    // A sample on which one of several scorers failed must not take its outcome from the one that is left.
    let mostScores = logs
      .flatMap((log) => objectsIn(log.samples))
      .reduce((most, { scores }) => Math.max(most, gradesOf(scores).length), 0);
    return (sample) => {
      const grades = gradesOf(sample.scores);
      mostScores = Math.max(mostScores, grades.length);
      const onlyGrade = mostScores === 1 ? (grades[0]?.[1] ?? undefined) : undefined;
      return {
        id: `${sample.id}_epoch_${sample.epoch ?? 1}`,
        task: sample.id,
        run: file.home,
        rewards: Object.fromEntries(grades),
        answer: Array.isArray(sample.target) ? sample.target[0] : sample.target,
        messages: sample.messages,
        ...outcomeFrom(onlyGrade, (grade) => grade >= 1 - TOLERANCE),
      };
    };
  },
};
