import type { Excerpts } from "../../rollout/excerpt.js";
import type { FindingCode } from "./code.js";

export type { Excerpts };

export type Severity = "error" | "warning" | "info";

/** The questions that a report answers. */
export type Topic = "grading" | "teaching" | "behaviour" | "course" | "tasks" | "truth";

export interface Example extends Excerpts {
  /** `explain --id` takes it. */
  readonly id: string;
  readonly file: string;
  readonly line: number;
  /** Its place among the rollouts of its line, if it is not the first. */
  readonly nth?: number | undefined;
  readonly task?: string | undefined;
  readonly step?: number | undefined;
  /** Null if it is not known. */
  readonly success?: boolean | null | undefined;
  /** For a finding with an onset: which side of it the rollout is from. */
  readonly period?: "before" | "after" | undefined;
  readonly detail: string;
}

/** Means over the steps from `first` to `last`. */
export interface Period {
  readonly first: number;
  readonly last: number;
  readonly reward: number;
  readonly success: number | null;
  readonly length: number | null;
  /** What the term to blame paid. */
  readonly term: number | null;
}

export interface Finding {
  readonly code: FindingCode;
  readonly severity: Severity;
  /** `title`, `advice` and `next` together. */
  readonly message: string;
  /** What happened. */
  readonly title: string;
  /** Why it matters, and what to try. */
  readonly advice: string;
  /** A command to paste. */
  readonly next?: string | undefined;
  /** For a finding about the course of a run: which run, from which step, and the term to blame if there is one. */
  readonly run?: string | null | undefined;
  readonly onset?: number | undefined;
  readonly component?: string | undefined;
  /** The steps that its figures compare. */
  readonly periods?: { readonly before: Period; readonly after: Period } | undefined;
  /** Worst first. With an onset, the second is from before it, for comparison. */
  readonly examples: Example[];
}

/** Writes commands on the same input, for a shell. */
export interface Commands {
  /** With the same spec too. */
  withSpec(command: string, ...args: string[]): string;
  withoutSpec(command: string, ...args: string[]): string;
  calibrate(...args: string[]): string;
}
