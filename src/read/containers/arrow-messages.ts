// Cuts Arrow's IPC format into its messages, so that one batch at a time is in memory. A file holds a stream.
// https://arrow.apache.org/docs/format/Columnar.html#encapsulated-message-format
import { AuditError } from "../../rollout/errors.js";
import { MAX_DOCUMENT_BYTES } from "../json/limits.js";
import type { Bytes } from "./bytes.js";

export interface ArrowMessage {
  readonly hasRows: boolean;
  readonly bytes: Uint8Array;
}

const FILE_START = "ARROW1\0\0";
/** A marker, then the length of the message's metadata. */
const PREFIX_BYTES = 8;
const MARKER = -1;
const RECORD_BATCH = 3;
const [HEADER_TYPE_FIELD, BODY_LENGTH_FIELD] = [1, 3];

/** Where a field of a flatbuffer's root table stands, or 0 if it has its default. */
function fieldAt(metadata: Buffer, field: number): number {
  const table = metadata.readUInt32LE(0);
  const offsets = table - metadata.readInt32LE(table);
  const slot = 4 + 2 * field;
  const offset = slot < metadata.readUInt16LE(offsets) ? metadata.readUInt16LE(offsets + slot) : 0;
  return offset && table + offset;
}

export async function* messagesIn(bytes: Bytes): AsyncGenerator<ArrowMessage> {
  const peek = async (length: number): Promise<Buffer> => {
    if (length > MAX_DOCUMENT_BYTES)
      throw new AuditError("a batch holds over 1 GiB, or is damaged. Write the file with smaller batches.");
    const head = await bytes.peek(length);
    if (head.length < length) throw new Error("it ends within a batch");
    return head;
  };
  const take = async (length: number): Promise<Buffer> => {
    const head = await peek(length);
    await bytes.read(Buffer.allocUnsafe(length));
    return head;
  };
  const isFile = String(await peek(FILE_START.length)) === FILE_START;
  if (isFile) await take(FILE_START.length);
  // Only a stream may end without saying so.
  while (isFile || (await bytes.peek(1)).length > 0) {
    const prefix = await peek(PREFIX_BYTES);
    if (prefix.readInt32LE(0) !== MARKER) throw new Error("a batch lacks its marker");
    const length = PREFIX_BYTES + prefix.readUInt32LE(4);
    if (length === PREFIX_BYTES) {
      await take(length);
      if (isFile || (await bytes.peek(1)).length === 0) return;
      throw new Error("more data follows its end");
    }
    const metadata = (await peek(length)).subarray(PREFIX_BYTES);
    const [type, body] = [fieldAt(metadata, HEADER_TYPE_FIELD), fieldAt(metadata, BODY_LENGTH_FIELD)];
    const message = await take(length + (body && Number(metadata.readBigUInt64LE(body))));
    // Typed arrays must be aligned, which a slice of a shared buffer need not be.
    yield { hasRows: metadata[type] === RECORD_BATCH, bytes: new Uint8Array(message) };
  }
}
