import { type Selection, selectionOf } from "../../rollout/selection.js";
import type { RecordSink } from "../json/reader.js";
import { handOver, sampleOf } from "./columns.js";
import type { Container } from "./container.js";
import { type PackedBatch, unpackedBatch } from "./packed-values.js";
import { eachBatch } from "./parquet-thread.js";

/** A sample's bad bytes may lie in members of a struct that the selection leaves out, so it is then decoded again. */
function serves({ wholeExcept, columns }: PackedBatch, selection: Selection): boolean {
  const isUnwanted = (name: string): boolean => selectionOf(selection, name) === false;
  return Boolean(wholeExcept?.every(isUnwanted)) && columns.every(({ rowsNotUtf8 }) => rowsNotUtf8.length === 0);
}

export function openParquet(
  path: string,
  range: readonly [number, number] = [0, Infinity],
  unsampled: readonly string[] = [],
): Container {
  let sampled: PackedBatch | undefined;
  return {
    async sample(): Promise<unknown[]> {
      await eachBatch({ kind: "Parquet", path, range: [0, Infinity], selection: "sample", unsampled }, (batch) => {
        sampled = batch;
      });
      return sampled ? sampleOf(unpackedBatch(sampled)) : [];
    },
    async each(selection: Selection, sink: RecordSink): Promise<number> {
      let rows = 0;
      const take = async (batch: PackedBatch): Promise<void> => {
        rows = await handOver(unpackedBatch(batch), rows, selection, sink);
      };
      await (sampled && serves(sampled, selection)
        ? take(sampled)
        : eachBatch({ kind: "Parquet", path, range, selection }, take));
      return rows;
    },
    close: () => {},
  };
}
