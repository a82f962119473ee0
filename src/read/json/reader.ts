import type { Selection } from "../../rollout/selection.js";
import { type ByteSource, Input } from "./input.js";
import { JsonProblem } from "./problem.js";
import { selectSample, settled } from "./sample.js";
import { Scanner } from "./scanner.js";
import type { RecordSink } from "./sink.js";
import { type Layout, sniffLayout } from "./sniff.js";
import { Walk } from "./walk.js";

export type { ByteSource, Layout, RecordSink };

interface ReaderOptions {
  /** Known already, as for a range of whole lines within a file. */
  readonly layout?: Layout;
  /** The file's name promises JSON Lines, which settles doubtful cases. */
  readonly namedAsLines?: boolean;
  /** Keys whose text only the first records of a sample have. In the others it is "". */
  readonly unsampled?: readonly string[];
}

const SAMPLE_RECORDS = 64;
const SAMPLE_BYTES = 256 * 1024;
/** How far a sample looks for its first record. */
const SEARCH_BYTES = 4 * 1024 * 1024;
const WHOLE_RECORDS = 2;
const NO_KEYS: readonly string[] = [];

/** Reads the records of a JSON or JSON Lines source. Each call must have settled before the next is made. */
export class JsonReader {
  private readonly input: Input;
  private readonly options: ReaderOptions;
  private sniffed: Promise<Layout> | undefined;
  private callsUnderWay = 0;
  private isClosed = false;

  constructor(source: ByteSource, options: ReaderOptions = {}) {
    this.input = new Input(source, Scanner.acquire());
    this.options = options;
  }

  layout(): Promise<Layout> {
    this.sniffed ??= this.use(async () => {
      await this.input.skipBlanks();
      return this.options.layout ?? sniffLayout(this.input, this.options.namedAsLines ?? false);
    });
    return this.sniffed;
  }

  /**
   * The first well-formed records, whole except that arrays are cut short and bad UTF-8 is replaced.
   * Consumes nothing. Throws only outside JSON Lines, and only if the first record is bad.
   */
  sample(): Promise<unknown[]> {
    return this.use(async () => {
      const layout = await this.layout();
      const records: unknown[] = [];
      const { unsampled = NO_KEYS } = this.options;
      const record = (value: unknown): void => {
        records.push(settled(value, unsampled, records.length < WHOLE_RECORDS));
      };
      const sink: RecordSink = { record, malformed: () => {} };
      const enough = (bytes: number): boolean =>
        records.length >= SAMPLE_RECORDS || bytes > (records.length > 0 ? SAMPLE_BYTES : SEARCH_BYTES);
      try {
        await new Walk(this.input, layout, selectSample(unsampled), sink, enough).run();
      } catch (error) {
        if (records.length === 0 || !(error instanceof JsonProblem)) throw error;
      }
      return records;
    });
  }

  /** Hands the selected parts of every record to the sink, and returns the number of newlines in the source. */
  each(selection: Selection, sink: RecordSink): Promise<number> {
    return this.use(async () => {
      const layout = await this.layout();
      await new Walk(this.input, layout, selection, sink).run();
      return this.input.line - 1;
    });
  }

  /** Frees the scanner for the next reader. The source is the caller's to close. */
  close(): void {
    // A read that is still under way would write into the next reader's input.
    if (!this.isClosed && this.callsUnderWay === 0) this.input.scanner.release();
    this.isClosed = true;
  }

  private async use<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.isClosed) throw new Error("The JSON reader is closed");
    this.callsUnderWay++;
    try {
      return await work();
    } finally {
      this.callsUnderWay--;
    }
  }
}
