// Old logs of verifiers name no example, and their `id` is wrong. Its metadata.json says how many there are.
import { fields } from "../../rollout/selection.js";
import { type JsonObject, promptName } from "../../rollout/values.js";
import type { OpenLog } from "./format.js";
import type { Sequence } from "./sequence.js";

const EXAMPLE = fields({ prompt: true, answer: true, info: true, task: true });

export function nameByContent({ prompt, answer, info, task }: JsonObject): string {
  return promptName([prompt, answer, info, task]);
}

function groupsHaveSize(names: readonly string[], size: number): boolean {
  const sizes = new Map<string, number>();
  for (const name of names) sizes.set(name, (sizes.get(name) ?? 0) + 1);
  return [...sizes.values()].every((own) => own === size);
}

/** The example of each row, or undefined if their contents already give the groups that the metadata describes. */
export async function examplesIn(log: OpenLog, metadata: JsonObject): Promise<string[] | undefined> {
  const [names, prompts]: [string[], string[]] = [[], []];
  await log.each(EXAMPLE, (row) => {
    names.push(nameByContent(row));
    // A grader can edit `info`.
    prompts.push(nameByContent({ ...row, info: undefined }));
  });
  const size = Number(metadata.rollouts_per_example);
  if (groupsHaveSize(names, size)) return undefined;
  if (groupsHaveSize(prompts, size)) return prompts;
  const count = Number(metadata.num_examples) > 0 ? Number(metadata.num_examples) : names.length / size;
  return Number.isInteger(count) && count * size === names.length ? examplesByPlace(prompts, count) : undefined;
}

/** verifiers runs the whole data set, then all of it again. Some scripts keep an example's rollouts together. */
function examplesByPlace(prompts: readonly string[], count: number): string[] | undefined {
  const size = prompts.length / count;
  const inRounds = prompts.map((_, row) => row % count);
  const together = prompts.map((_, row) => row - (row % size));
  const agreeing = (firstRows: number[]): number =>
    firstRows.filter((first, row) => first !== row && prompts[first] === prompts[row]).length;
  const firstRows = agreeing(together) > agreeing(inRounds) ? together : inRounds;
  // The rows were reordered if most of the prompts that repeat do so elsewhere.
  const repeats = prompts.length - Math.max(count, new Set(prompts).size);
  if (2 * agreeing(firstRows) < repeats) return undefined;
  return firstRows.map((first) => promptName([prompts[first], first]));
}

export function withExamples(examples: readonly string[]): Sequence {
  return (emit, remark) => {
    remark("the prompts do not tell verifiers' examples apart, so its metadata.json does");
    let row = 0;
    return { take: (record, line) => emit({ ...record, example_id: examples[row++] }, line) };
  };
}
