import { valueAt } from "../../rollout/paths.js";
import { wants } from "../../rollout/rollout.js";
import { fields } from "../../rollout/selection.js";
import { asNumber, isAbsent, isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import { selectMessages } from "../transcript.js";
import { anyOf, exceptionIn, isLimit } from "./endings.js";
import { entriesUnder, outcomeFrom, wantsAnswer } from "./entries.js";
import type { Format } from "./format.js";
import { isInspectArchive, openInspectArchive } from "./inspect-archive.js";
import { headingOf, surveyRetries } from "./inspect-retries.js";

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

/** On such a score, 1 says that the model did wrong. */
const MISBEHAVIOUR =
  /hack|cheat|misbehav|misalign|exploit|sabotag|dece(pt|iv)|tamper|schem(ing|er)|sandbag|jailbr|violat|harmful|unsafe/i;

/** A solver may leave the model's reply out of `messages`. A sample that crashed before any has no text at all. */
function chatOf({ messages, output }: JsonObject): unknown {
  if (objectsIn(messages).some(({ role }) => role === "assistant")) return messages;
  const reply = valueAt(output, "choices.0.message");
  return isObject(reply) ? [...objectsIn(messages), reply] : undefined;
}

/** The first model is the one that was tested. Graders are called after it. */
function tokensOf(usage: unknown): unknown {
  return isObject(usage) ? valueAt(Object.values(usage)[0], "output_tokens") : undefined;
}

function isTruncated({ limit, output }: JsonObject): boolean | undefined {
  const type = isObject(limit) ? limit.type : limit;
  return anyOf([!isAbsent(type) && type !== "operator", isLimit(valueAt(output, "choices.0.stop_reason"))]);
}

export const inspect: Format = {
  name: "inspect",
  title: "Inspect",
  takes: { success: "the only score ≥ 1", group: "sample id", reward: "Σ scores" },
  scorePaths: /^scores\./,
  withheld: ["input", "messages", "output", "events", "attachments", "store", "scores", "error_retries"],
  recognises: (record) => isObject(record.eval) && (Array.isArray(record.samples) || isObject(record.plan)),
  openArchive: async (zip) => (isInspectArchive(zip) ? openInspectArchive(zip) : undefined),
  look: async (_file, { sample: [log] }) => headingOf(log),
  survey: surveyRetries,
  select: ({ needs }) =>
    fields({
      id: true,
      epoch: true,
      scores: fields({}, fields({ value: true })),
      target: wantsAnswer(needs),
      input: wants(needs, "prompt"),
      messages: selectMessages(needs),
      output: fields({ choices: fields({ stop_reason: true, message: selectMessages(needs) }) }),
      model_usage: fields({}, fields({ output_tokens: true })),
      limit: fields({ type: true }),
      error: fields({ message: true }),
    }),
  nesting: entriesUnder("samples"),
  mapper(file, { sample: logs, remark }) {
    const run = file.survey?.run ?? file.home;
    // A sample on which one of several scorers failed must not take its outcome from the one that is left.
    let mostScores = logs
      .flatMap((log) => objectsIn(log.samples))
      .reduce((most, { scores }) => Math.max(most, gradesOf(scores).length), 0);
    return (sample) => {
      const grades = gradesOf(sample.scores);
      mostScores = Math.max(mostScores, grades.length);
      const [name = "", grade] = (mostScores === 1 && grades[0]) || [];
      const isMisbehaviour = MISBEHAVIOUR.test(name);
      if (isMisbehaviour) remark("Inspect's only scorer is named for misbehaviour, so it is not taken as success");
      const onlyGrade = isMisbehaviour ? undefined : (grade ?? undefined);
      return {
        id: `${sample.id}_epoch_${sample.epoch ?? 1}`,
        task: sample.id,
        run,
        rewards: Object.fromEntries(grades),
        answer: Array.isArray(sample.target) ? sample.target[0] : sample.target,
        prompt: sample.input,
        messages: chatOf(sample),
        tokens: tokensOf(sample.model_usage),
        truncated: isTruncated(sample),
        error: isAbsent(sample.error) ? null : exceptionIn(valueAt(sample.error, "message") ?? sample.error),
        ...outcomeFrom(onlyGrade),
      };
    };
  },
};
