import type { Selection } from "../../rollout/selection.js";
import { messagesIn } from "./arrow-messages.js";
import type { Bytes } from "./bytes.js";
import { type Batch, handOver, sampleOf } from "./columns.js";
import { damaged } from "./compression.js";
import { type Container, SAMPLE_SIZE } from "./container.js";
import { unpackedBatch } from "./packed-values.js";
import { eachBatch } from "./parquet-thread.js";

/** Each batch of rows, after the schema and dictionaries that it needs. */
async function* partsIn(bytes: Bytes): AsyncGenerator<Uint8Array[]> {
  const schemaAndDictionaries: Uint8Array[] = [];
  try {
    for await (const message of messagesIn(bytes)) {
      if (message.hasRows) yield [...schemaAndDictionaries, message.bytes];
      else schemaAndDictionaries.push(message.bytes);
    }
  } catch (error) {
    throw damaged("Arrow", error);
  }
}

function decode(
  messages: Uint8Array[],
  selection: Selection | "sample",
  take: (batch: Batch) => Promise<void> | void,
): Promise<void> {
  return eachBatch({ kind: "Arrow", messages, selection }, (batch) => take(unpackedBatch(batch)));
}

export function openArrow(bytes: Bytes): Container {
  const parts = partsIn(bytes);
  /** Read for the sample, and not yet handed over. */
  const ahead: Uint8Array[][] = [];
  const next = async (): Promise<Uint8Array[] | undefined> => (await parts.next()).value;
  return {
    async sample(): Promise<unknown[]> {
      const records: unknown[] = [];
      for (let at = 0; records.length < SAMPLE_SIZE; at++) {
        const messages = ahead[at] ?? (await next());
        if (!messages) break;
        ahead[at] = messages;
        await decode(messages, "sample", (batch) => void records.push(...sampleOf(batch)));
      }
      return records.slice(0, SAMPLE_SIZE);
    },
    async each(selection, sink): Promise<number> {
      let rows = 0;
      for (;;) {
        const messages = ahead.shift() ?? (await next());
        if (!messages) return rows;
        await decode(messages, selection, async (batch) => {
          rows = await handOver(batch, rows, selection, sink);
        });
      }
    },
    close: () => {},
  };
}
