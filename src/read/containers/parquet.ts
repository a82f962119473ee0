import { type Selection, selectionOf } from "../../rollout/selection.js";
import type { RecordSink } from "../json/reader.js";
import { type Batch, handOver, sampleOf } from "./columns.js";
import type { Container } from "./container.js";
import { unpacked } from "./packed-values.js";
import type { ParquetBatch } from "./parquet-batches.js";
import { eachBatch } from "./parquet-thread.js";

function unpackedBatch({ rows, columns }: ParquetBatch): Batch {
  return { rows, columns: columns.map((column) => ({ ...column, values: unpacked(column.values) })) };
}

/** A sample's bad bytes may lie in members of a struct that the selection leaves out, so it is then decoded again. */
function serves({ isWholeFile, undecoded, columns }: ParquetBatch, selection: Selection): boolean {
  const isUnwanted = (name: string): boolean => selectionOf(selection, name) === false;
  return isWholeFile && undecoded.every(isUnwanted) && columns.every(({ rowsNotUtf8 }) => rowsNotUtf8.length === 0);
}

export function openParquet(
  path: string,
  range: readonly [number, number] = [0, Infinity],
  unsampled: readonly string[] = [],
): Container {
  let sampled: ParquetBatch | undefined;
  return {
    async sample(): Promise<unknown[]> {
      await eachBatch({ path, range: [0, Infinity], selection: "sample", unsampled }, (batch) => {
        sampled = batch;
      });
      return sampled ? sampleOf(unpackedBatch(sampled)) : [];
    },
    async each(selection: Selection, sink: RecordSink): Promise<number> {
      let rows = 0;
      const take = async (batch: ParquetBatch): Promise<void> => {
        rows = await handOver(unpackedBatch(batch), rows, selection, sink);
      };
      await (sampled && serves(sampled, selection) ? take(sampled) : eachBatch({ path, range, selection }, take));
      return rows;
    },
    close: () => {},
  };
}
