import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { AuditError } from "../../rollout/errors.js";
import type { ByteSource } from "../json/reader.js";
import { catchesSignals } from "../scratch.js";

export const CHUNK_BYTES = 256 * 1024;

/** A stream of bytes whose start can be looked at before it is read. */
export class Bytes implements ByteSource {
  private ahead: Uint8Array = new Uint8Array(0);
  private readonly source: ByteSource;
  readonly close: () => void;

  constructor(source: ByteSource, close: () => void) {
    this.source = source;
    this.close = close;
  }

  async peek(length: number): Promise<Buffer> {
    const head = Buffer.allocUnsafe(Math.max(length, this.ahead.length));
    head.set(this.ahead);
    let filled = this.ahead.length;
    while (filled < length) {
      const count = await this.source.read(head.subarray(filled));
      if (count === 0) break;
      filled += count;
    }
    this.ahead = head.subarray(0, filled);
    return head.subarray(0, Math.min(filled, length));
  }

  read(target: Uint8Array): number | Promise<number> {
    if (this.ahead.length === 0) return this.source.read(target);
    const count = Math.min(target.length, this.ahead.length);
    target.set(this.ahead.subarray(0, count));
    this.ahead = this.ahead.subarray(count);
    return count;
  }

  async *chunks(): AsyncGenerator<Buffer> {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const count = await this.read(chunk);
      if (count === 0) return;
      yield chunk.subarray(0, count);
    }
  }
}

export function shrank(): AuditError {
  return new AuditError("it got shorter while it was being read. Run again when nothing is replacing it.");
}

export function fileBytes(path: string, range?: readonly [number, number]): Bytes {
  const descriptor = openSync(path, "r");
  let [position, end] = range ?? [0, Infinity];
  const stats = range ? undefined : fstatSync(descriptor);
  const expectedEnd = range?.[1] ?? (stats?.isFile() ? stats.size : 0);
  let isClosed = false;
  const read = (target: Uint8Array): number => {
    // A decompressor may still be reading ahead, and the descriptor's number may be another file's by now.
    if (isClosed) return 0;
    // A named pipe has no positions.
    const count = readSync(descriptor, target, 0, Math.min(target.length, end - position), range ? position : null);
    if (count === 0 && target.length > 0 && position < expectedEnd) throw shrank();
    position += count;
    return count;
  };
  const readInTurn = (target: Uint8Array): number | Promise<number> =>
    catchesSignals() ? setImmediate().then(() => read(target)) : read(target);
  return new Bytes({ read: readInTurn }, () => {
    isClosed = true;
    closeSync(descriptor);
  });
}

export function streamBytes(stream: AsyncIterable<Uint8Array>, close: () => void = () => {}): Bytes {
  const iterator = stream[Symbol.asyncIterator]();
  let pending: Uint8Array = new Uint8Array(0);
  const read = async (target: Uint8Array): Promise<number> => {
    if (catchesSignals()) await setImmediate();
    let filled = 0;
    while (filled < Math.min(target.length, CHUNK_BYTES)) {
      if (pending.length === 0) {
        const next = await iterator.next();
        if (next.done) break;
        pending = next.value;
      }
      const count = Math.min(target.length - filled, pending.length);
      target.set(pending.subarray(0, count), filled);
      pending = pending.subarray(count);
      filled += count;
    }
    return filled;
  };
  return new Bytes({ read }, () => {
    iterator.return?.().catch(() => {});
    close();
  });
}
