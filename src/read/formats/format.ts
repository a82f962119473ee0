import type { Needs } from "../../rollout/rollout.js";
import type { Selection } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import type { Container } from "../containers/container.js";
import type { Zip } from "../containers/zip.js";
import type { JsonProblem } from "../json/problem.js";
import type { Source } from "../sources/source.js";
import type { Sequence } from "./sequence.js";

export interface FormatContext {
  readonly needs: Needs;
  /** The same object for the whole run, so that it is compiled once. */
  readonly reportSelection: Selection;
  /** The first record of the file, with its arrays cut short. */
  readonly first: JsonObject;
  /** The first few records, `first` among them. */
  readonly sample: readonly JsonObject[];
  /** The identities of existing files that the command will replace. */
  readonly outputs: readonly string[];
  /** Adds a few words to the report's header, once however often it is called. They must hold no log text. */
  remark(words: string): void;
}

/** One object for a whole pass over the folders, so that a format can remember things for that long. */
export type Reading = Pick<FormatContext, "outputs">;

/** A log while it is open for the read plan. */
export interface OpenLog {
  readonly sample: readonly JsonObject[];
  /** Visits its records, as far as the first fault. To be called at most once. */
  each(selection: Selection, visit: (record: JsonObject) => void): Promise<void>;
}

/** A format's part in the read plan, in the order in which the plan asks. */
interface Planning {
  /** Adds or drops sources, or claims a folder by giving it a `format`. They are the inputs, or a `parent`'s children. */
  gather?(sources: Source[], parent?: Source): Source[];
  /** Opens a zip that is one log of this tool. Undefined for any other. */
  openArchive?(zip: Zip): Promise<Container | undefined>;
  /** Looks into one of its logs, on any thread. The plain data that it returns becomes `file.survey.detail`. */
  look?(file: Source, log: OpenLog): Promise<unknown>;
  /** Settles what no log can say alone. Given all of its logs, returns those whose `survey` or `skipped` it changes. */
  survey?(logs: readonly Source[]): Source[] | Promise<Source[]>;
}

/** For a tool that gives each rollout a folder. */
interface RolloutFolders {
  /** The file that holds the record, then those that a folder may have without it. */
  readonly files: readonly [string, ...string[]];
  /** The problem if the record does not parse; undefined if the folder holds no rollout after all. */
  recordIn(folder: Source, selection: Selection, reading: Reading): JsonObject | JsonProblem | undefined;
  /** Beside folders that the format claims, it claims any of such a name unopened. */
  isTypicalName?(name: string): boolean;
}

/** How one tool's records become ours. */
export interface Format extends Planning {
  /** For `--input-format`. */
  readonly name: string;
  readonly title: string;
  /** What is taken as success, group and reward, in words for the report's header. */
  readonly takes: { readonly success: string; readonly group: string; readonly reward: string };
  /** The outcome and the checks come from the same tests. */
  readonly isOutcomeFromChecks?: boolean;
  /** A `--success` expression, for formats whose records state no outcome of their own. */
  readonly successRule?: string;
  /** Paths that hold the score from which the mapper cuts the outcome, perhaps as a word. */
  readonly scorePaths?: RegExp;
  /** Top-level keys that are bulky or private. They are read only on request, and never listed or converted. */
  readonly withheld?: readonly string[];
  readonly folders?: RolloutFolders;
  /** What is known of this tool, for our advice. */
  readonly advice?: { readonly unscorable?: string; readonly missingReport?: string };
  /** The last line that a rollout's verifier printed, given the rollout's file. It is log text. */
  verifierOutput?(file: string): string | undefined;
  recognises(record: JsonObject, file: Source): boolean;
  /** Only this tool writes such a file, so a column named like one of our fields does not make it ours. */
  isUnmistakable?(record: JsonObject, file: Source): boolean;
  /** Only plain names show the record to be this tool's, so it is ours if it also looks hand-written. */
  hasPlainNames?(record: JsonObject): boolean;
  /** The tool wrote this file beside its logs, and it holds no rollouts. */
  isSideFile?(record: JsonObject, file: Source): boolean;
  /** What the mapper reads of an entry. */
  select(context: FormatContext): Selection;
  /** For records that hold several rollouts, or none. Without it, each record is one entry. */
  readonly nesting?: {
    /** What to read of a record, if that is more than of an entry. */
    select?(entry: Selection): Selection;
    entries(record: JsonObject, file?: Source): JsonObject[];
  };
  /** For a file whose records depend on each other. It is read in order, never in ranges. */
  sequence?(file: Source, sample: readonly JsonObject[]): Sequence | undefined;
  /** Turns an entry, as its tool wrote it, into a record of our fields. */
  mapper(file: Source, context: FormatContext): (entry: JsonObject) => JsonObject;
}
