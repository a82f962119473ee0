import { type FieldTallies, mergeTallies } from "./records/outcome-candidates.js";
import type { Source } from "./sources/source.js";

/** A line or file that gave no rollout. */
export interface LeftOut {
  readonly kind: "malformed" | "torn" | "passed over" | "broken" | "summary" | "unended" | "copy" | "unfinished";
  readonly reason: string;
  readonly file: string;
  readonly line: number;
  /** Which source of the run, for ordering and for the lines that come before its range. */
  readonly unit: number;
}

const EXAMPLES_KEPT = 5;
const NO_COUNTS = {
  malformed: 0,
  /** Files, the unfinished among them. */
  passedOver: 0,
  sideFiles: 0,
  summaryRows: 0,
  /** Rows that were read, though their last value may be cut short. */
  unendedRows: 0,
  unfinishedFiles: 0,
  copiedFiles: 0,
  /** Converted records whose own log is read. */
  copiedRecords: 0,
  /** Files that hold only steps which were not asked for. */
  otherSteps: 0,
  /** Rollouts that `--steps` or `--last` left out because they have no step. */
  stepless: 0,
};
type Counts = typeof NO_COUNTS;

const COUNTED_AS: Record<LeftOut["kind"], (keyof Counts)[]> = {
  malformed: ["malformed"],
  torn: ["malformed"],
  "passed over": ["passedOver"],
  broken: ["passedOver"],
  summary: ["summaryRows"],
  unended: ["unendedRows"],
  copy: ["copiedFiles"],
  unfinished: ["passedOver", "unfinishedFiles"],
};

/** A line of the read plan, as reports show it. In a long plan, files that are read alike share a line. */
export interface PlanLine {
  /** As the input names it; of several, the first. */
  readonly file: string;
  readonly files: number;
  readonly container: string | null;
  /** Null for a stream, whose format shows only as it is read. */
  readonly format: string | null;
  /** Of the first rollout. */
  readonly run: string | null;
  /** The first and last of the steps that the paths stand for. */
  readonly steps: readonly [number, number] | null;
  /** Why it is not read. */
  readonly skipped: string | null;
}

/** What a reader met besides rollouts, so that every record is accounted for. */
export interface ReadNotes extends Counts {
  /** Format name to the number of its files. */
  readonly files: Map<string, number>;
  /** Of `--field` and `--success`: the paths that some record has. */
  readonly seenPaths: Set<string>;
  /** The paths of sampled records, for messages. */
  readonly foundPaths: Set<string>;
  /** For the header: how the logs were taken, where a reader had to choose. */
  readonly remarks: Set<string>;
  readonly fieldTallies: FieldTallies;
  readonly leftOut: LeftOut[];
  plan?: PlanLine[];
  /** `--steps` or `--last` was given. Set once the reading has been verified. */
  isNarrowed?: boolean;
  /** Under `--labels`, once the reading has been verified: how many labels fitted a rollout, and how many none. */
  labels?: { readonly matched: number; readonly unmatched: number };
}

export function emptyNotes(): ReadNotes {
  return {
    files: new Map(),
    seenPaths: new Set(),
    foundPaths: new Set(),
    remarks: new Set(),
    fieldTallies: new Map(),
    leftOut: [],
    ...NO_COUNTS,
  };
}

export function countFiles(notes: ReadNotes, format: string, count: number): void {
  notes.files.set(format, (notes.files.get(format) ?? 0) + count);
}

function keepExample(notes: ReadNotes, example: LeftOut): void {
  if (notes.leftOut.filter(({ kind }) => kind === example.kind).length < EXAMPLES_KEPT) notes.leftOut.push(example);
}

export function noteLeftOut(notes: ReadNotes, example: LeftOut): void {
  for (const count of COUNTED_AS[example.kind]) notes[count]++;
  keepExample(notes, example);
}

export function noteSkipped(notes: ReadNotes, { name, skipped }: Source, unit: number): void {
  const { kind, reason } = skipped!;
  if (kind === "side file") notes.sideFiles++;
  else if (kind === "other steps") notes.otherSteps++;
  else if (kind !== "unpacked") noteLeftOut(notes, { kind, reason, file: name, line: 1, unit });
}

/** `linesBefore` gives, for each source, the lines of its file that precede it. */
export function mergeNotes(parts: readonly ReadNotes[], linesBefore: readonly number[]): ReadNotes {
  const merged = emptyNotes();
  for (const part of parts) {
    for (const [format, count] of part.files) countFiles(merged, format, count);
    for (const path of part.seenPaths) merged.seenPaths.add(path);
    for (const path of part.foundPaths) merged.foundPaths.add(path);
    for (const remark of part.remarks) merged.remarks.add(remark);
    mergeTallies(merged.fieldTallies, part.fieldTallies);
    for (const count of Object.keys(NO_COUNTS) as (keyof Counts)[]) merged[count] += part[count];
  }
  for (const example of parts.flatMap(({ leftOut }) => leftOut).sort((a, b) => a.unit - b.unit)) {
    keepExample(merged, { ...example, line: example.line + (linesBefore[example.unit] ?? 0) });
  }
  return merged;
}
