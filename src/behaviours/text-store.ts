import type { KeptText } from "./kept-text.js";

/** A `KeptText` whose text is UTF-8 in shared memory, which another thread can read without a copy. */
export interface StoredText extends Omit<KeptText, "text"> {
  memory: SharedArrayBuffer;
  offset: number;
  readonly bytes: number;
}

export function restored({ memory, offset, bytes, ends, isCommand }: StoredText): KeptText {
  return { text: Buffer.from(memory, offset, bytes).toString(), ends, isCommand };
}

/**
 * Most of what a sample takes in, it later drops. As strings those texts would outlive the young generation, and grow
 * each thread's heap to many times the budget. Here their room is used again.
 */
export class TextStore {
  private memory = new SharedArrayBuffer(0);
  private used = 0;
  private readonly leastSize: number;
  private readonly inUse: () => StoredText[];

  constructor(leastSize: number, inUse: () => StoredText[]) {
    this.leastSize = Math.ceil(leastSize);
    this.inUse = inUse;
  }

  put({ text, ends, isCommand }: KeptText): StoredText {
    const bytes = Buffer.byteLength(text);
    if (this.used + bytes > this.memory.byteLength) this.makeRoom(bytes);
    const { memory, used: offset } = this;
    this.used += Buffer.from(memory).write(text, offset);
    return { memory, offset, bytes, ends, isCommand };
  }

  private makeRoom(bytes: number): void {
    const texts = this.inUse().sort((a, b) => a.offset - b.offset);
    const needed = texts.reduce((sum, text) => sum + text.bytes, bytes);
    const old = Buffer.from(this.memory);
    if (needed > 0.95 * old.length)
      this.memory = new SharedArrayBuffer(Math.max(this.leastSize, Math.ceil(1.5 * needed)));
    const room = Buffer.from(this.memory);
    this.used = 0;
    for (const text of texts) {
      old.copy(room, this.used, text.offset, text.offset + text.bytes);
      text.memory = this.memory;
      text.offset = this.used;
      this.used += text.bytes;
    }
  }
}
