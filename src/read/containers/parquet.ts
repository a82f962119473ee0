import type { Selection } from "../../rollout/selection.js";
import type { RecordSink } from "../json/reader.js";
import { type Batch, handOver, sampleOf } from "./columns.js";
import type { Container } from "./container.js";
import { unpacked } from "./packed-values.js";
import type { ParquetBatch } from "./parquet-batches.js";
import { eachBatch } from "./parquet-thread.js";

function unpackedBatch({ rows, columns }: ParquetBatch): Batch {
  return { rows, columns: columns.map((column) => ({ ...column, values: unpacked(column.values) })) };
}

export function openParquet(path: string, range: readonly [number, number] = [0, Infinity]): Container {
  let sampled: ParquetBatch | undefined;
  return {
    async sample(): Promise<unknown[]> {
      await eachBatch({ path, range: [0, Infinity], selection: "sample" }, (batch) => {
        sampled = batch;
      });
      return sampled ? sampleOf(unpackedBatch(sampled)) : [];
    },
    async each(selection: Selection, sink: RecordSink): Promise<number> {
      let rows = 0;
      const take = async (batch: ParquetBatch): Promise<void> => {
        rows = await handOver(unpackedBatch(batch), rows, selection, sink);
      };
      // The sample's bad bytes may lie in members of a struct that the selection leaves out.
      if (sampled?.isWholeFile && sampled.columns.every(({ rowsNotUtf8 }) => rowsNotUtf8.length === 0))
        await take(sampled);
      else await eachBatch({ path, range, selection }, take);
      return rows;
    },
    close: () => {},
  };
}
