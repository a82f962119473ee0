import { AuditError } from "../../rollout/errors.js";
import type { Selection } from "../../rollout/selection.js";
import type { RecordSink } from "../json/reader.js";

export interface ContainerSink extends RecordSink {
  /** Only for tables: the record on this last line was handed over, but has no line end and may be cut short. */
  unended?(line: number): void;
}

/** A file's records as ordinary objects, before anyone knows which tool wrote them. */
export interface Container {
  /** The first few records, for telling the format. Consumes nothing. */
  sample(): Promise<unknown[]>;
  /** Hands over every record, with at least the selected parts. Returns the number of lines read. */
  each(selection: Selection, sink: ContainerSink): Promise<number>;
  close(): void;
}

export const SAMPLE_SIZE = 64;

/** Keys whose text is much of a log, and says nothing of its format. A sample may leave that text out. */
export const REPLY_KEYS: readonly string[] = ["completion", "response", "output"];

/** The file is cut short or its bytes are wrong, as when it is still being written. `damaged` makes these. */
export class DamagedFile extends AuditError {}

/** Bad UTF-8 may pass in text that is only measured. */
export function needsExactText(selection: Selection): boolean {
  return typeof selection !== "object" || selection.strings === "exact";
}
