import { loadRegistry } from "../reward/registry.js";
import { joinShare } from "./join.js";
import { type Job, lookShare, readShare, type Share } from "./share.js";

/** What a worker can be asked. Each takes its share of a job, by the job's counter. */
export const TASKS = {
  look: lookShare,
  read: async (job: Job): Promise<Share> => readShare(job, await loadRegistry(job.plugins)),
  join: joinShare,
};

export type Task = keyof typeof TASKS;
export type JobOf<Name extends Task> = Parameters<(typeof TASKS)[Name]>[0];
export type AnswerTo<Name extends Task> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
