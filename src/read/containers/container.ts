import type { Selection } from "../../rollout/selection.js";
import type { RecordSink } from "../json/reader.js";

/** A file's records as ordinary objects, before anyone knows which tool wrote them. */
export interface Container {
  /** The first few records, for telling the format. Consumes nothing. */
  sample(): Promise<unknown[]>;
  /** Hands over every record, with at least the selected parts. Returns the number of lines read. */
  each(selection: Selection, sink: RecordSink): Promise<number>;
  close(): void;
}

export const SAMPLE_SIZE = 64;
