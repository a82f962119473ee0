import { spotOf } from "../audit/describe.js";
import { sampleOfGroups, sampleOfRollouts } from "../audit/sample.js";
import type { CompactRecord } from "../read/records/compact.js";
import { promptOf } from "../read/records/task-namer.js";
import { readablePromptOf, readableReplyOf, responseOf } from "../read/transcript.js";
import { AuditError, requireCount } from "../rollout/errors.js";
import { positionOf, spellingsOf } from "../rollout/ids.js";
import type { Rollout } from "../rollout/rollout.js";
import type { Run } from "../run/run.js";

export interface SampleOptions {
  /** Write only this many whole groups, chosen at random, with their prompts and replies. */
  readonly sample?: number | undefined;
  /** As `sample`, but single rollouts: half of them logged passes, spread over tasks and steps. */
  readonly sampleRollouts?: number | undefined;
  /** Chooses another sample. Default 0. */
  readonly seed?: number | undefined;
}

/** The paths that a reading must want to fill a sample. */
export const SAMPLE_PATHS = ["prompt", "response", "messages"];

export function wantsSample({ sample, sampleRollouts, seed }: SampleOptions): boolean {
  requireCount("--sample", sample);
  requireCount("--sample-rollouts", sampleRollouts);
  if (sample !== undefined && sampleRollouts !== undefined)
    throw new AuditError("--sample takes groups, and --sample-rollouts single rollouts. Keep one.");
  const isWanted = (sample ?? sampleRollouts) !== undefined;
  if (!isWanted && seed !== undefined) throw new AuditError("--seed chooses a sample. Add --sample N.");
  return isWanted;
}

/** Adds what a judge reads. `transcript` has the earlier turns and tool calls too, where there are any. */
function withText({ _audit, ...compact }: CompactRecord, { record, task }: Rollout): CompactRecord {
  const prompt = readablePromptOf({ prompt: promptOf(record, task), messages: record.messages });
  const response = responseOf(record) ?? readableReplyOf(record);
  const generated = record.transcript ?? readableReplyOf(record);
  const transcript =
    typeof generated === "string" && generated !== String(response) && generated ? generated : undefined;
  // The copy of the outcome lets `--labels` see whether anyone has edited `success`.
  return {
    ...compact,
    prompt,
    response,
    transcript,
    success_as_logged: compact.success,
    _audit: { ..._audit, sampled: true },
  };
}

type Keys = Pick<Rollout, "id" | "run" | "step" | "group" | "task">;

/** Equal for the chunks and copies of one rollout, which are one record to label. */
const nameOf = ({ id, run, step, group, task }: Keys): string => `${id}\0${run}\0${step}\0${group || task}`;

/** The rollouts that were drawn from a run. A second reading offers every rollout, to fill in their records. */
export class Sample {
  private readonly found = new Map<string, CompactRecord | undefined>();
  /** Ids that fit several rollouts, and so give way to a position. */
  private readonly unclearIds = new Set<string>();

  constructor(run: Run, { sample, sampleRollouts, seed = 0 }: SampleOptions) {
    const { id, isNamed, run: runName, step, group, task } = run.columns;
    const rows =
      sample === undefined ? sampleOfRollouts(run, sampleRollouts!, seed) : sampleOfGroups(run, sample, seed);
    for (const row of rows) {
      const keys = {
        id: id.at(row),
        run: runName.at(row),
        step: step.get(row),
        group: group.at(row),
        task: task.at(row),
      };
      this.found.set(isNamed.at(row) ? nameOf(keys) : positionOf(spotOf(run, row)), undefined);
    }
    const uses = new Map(rows.map((row) => [id.at(row), 0]));
    for (const row of id.exists ? run.rollouts : []) {
      for (const spelling of spellingsOf(id.at(row), undefined))
        if (uses.has(spelling)) uses.set(spelling, uses.get(spelling)! + 1);
    }
    for (const [name, count] of uses) if (count > 1) this.unclearIds.add(name);
  }

  /** `recordOf` is called only for a rollout of the sample, with the id to write. */
  offer(rollout: Rollout, recordOf: (id: string) => CompactRecord): void {
    const key = rollout.isNamed ? nameOf(rollout) : positionOf(rollout);
    if (!this.found.has(key)) return;
    const isClear = rollout.id !== "" && !this.unclearIds.has(rollout.id);
    const record = withText(recordOf(isClear ? rollout.id : positionOf(rollout)), rollout);
    const earlier = this.found.get(key);
    if (earlier) for (const field in record) earlier[field] ??= record[field];
    else this.found.set(key, record);
  }

  get records(): CompactRecord[] {
    return [...this.found.values()].filter((record) => record !== undefined);
  }
}
