import { grown, type TextsData } from "./data.js";

/** Marks a code unit that takes two more bytes. */
const WIDE = 0xff;
const RECENT = 1024;
const PREFETCHED = 256;

/**
 * Numbered texts in typed arrays; number 0 is "". Millions of ids as strings would cost several times the memory,
 * keep the garbage collector busy, and have to be copied one by one between threads.
 */
export class Texts {
  count = 1;
  hashes: Int32Array = new Int32Array(64);
  private bytes: Uint8Array = new Uint8Array(1024);
  private ends: Uint32Array = new Uint32Array(64);
  /** Open addressing over the interned texts. */
  private slots = new Int32Array();
  /** The numbers of texts that were appended lately, by the low bits of their hashes. */
  private appended: Int32Array | undefined;
  private view: Buffer | undefined;
  /** Texts that were read lately and their numbers, by the low bits of those. */
  private readonly recentTexts: string[] = new Array(RECENT).fill("");
  private readonly recentNumbers = new Int32Array(RECENT);

  /** Reads, or adds to, what a writer gave. */
  static of({ count, bytes, ends, hashes }: TextsData): Texts {
    return Object.assign(new Texts(), { count, bytes, ends, hashes });
  }

  /** To intern those of several threads. */
  static withRoomFor(parts: readonly TextsData[]): Texts {
    const texts = new Texts();
    texts.growSlots(parts.reduce((sum, part) => sum + part.count, 1));
    return texts;
  }

  /** A number for this text, new even if the text is not. */
  append(text: string): number {
    if (text === "") return 0;
    let end = this.ends[this.count - 1]!;
    this.reserve(1, 3 * text.length);
    const { bytes } = this;
    let hash = 0x811c9dc5 | 0;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      hash = Math.imul(hash ^ code, 0x01000193);
      if (code >= WIDE) {
        bytes[end++] = WIDE;
        bytes[end++] = code >> 8;
      }
      bytes[end++] = code;
    }
    this.ends[this.count] = end;
    this.hashes[this.count] = hash ^ (hash >>> 15);
    return this.count++;
  }

  /** A text that recurs soon keeps its number. To find every repeat here would cost a cache miss for each text. */
  appendUnlessRecent(text: string): number {
    const number = this.append(text);
    this.appended ??= new Int32Array(RECENT);
    const slot = this.hashes[number]! & (RECENT - 1);
    const earlier = this.appended[slot]!;
    if (number === 0 || earlier === 0 || !this.areEqual(earlier, number)) {
      this.appended[slot] = number;
      return number;
    }
    this.count--;
    return earlier;
  }

  /** Neighbouring rows share their labels, and the names of their checks. */
  at(index: number): string {
    if (index === 0) return "";
    const slot = index & (RECENT - 1);
    if (this.recentNumbers[slot] !== index) this.recentTexts[slot] = this.decode(index);
    this.recentNumbers[slot] = index;
    return this.recentTexts[slot]!;
  }

  private decode(index: number): string {
    this.view ??= Buffer.from(this.bytes.buffer, 0, this.bytes.length);
    const text = this.view.toString("latin1", this.ends[index - 1], this.ends[index]);
    if (!text.includes("\xff")) return text;
    return text.replace(/\xff(.)(.)/gs, (_all, high: string, low: string) =>
      String.fromCharCode((high.charCodeAt(0) << 8) | low.charCodeAt(0)),
    );
  }

  /** As `compareText`, without decoding either: the bytes sort as the code units do. */
  compare(a: number, b: number): number {
    const { bytes, ends } = this;
    let ofA = ends[a - 1] ?? 0;
    let ofB = ends[b - 1] ?? 0;
    for (; ofA < ends[a]! && ofB < ends[b]!; ofA++, ofB++)
      if (bytes[ofA] !== bytes[ofB]) return bytes[ofA]! - bytes[ofB]!;
    return ends[a]! - ofA - (ends[b]! - ofB);
  }

  private areEqual(a: number, b: number): boolean {
    return this.hashes[a] === this.hashes[b] && this.compare(a, b) === 0;
  }

  /** Takes in another thread's texts. Returns what to add to their numbers. */
  appendAll({ count, bytes, ends, hashes }: TextsData): number {
    const shift = this.count - 1;
    const start = this.ends[shift]!;
    this.reserve(count - 1, ends[count - 1]!);
    this.bytes.set(bytes.subarray(0, ends[count - 1]), start);
    this.hashes.set(hashes.subarray(1, count), this.count);
    for (let index = 1; index < count; index++) this.ends[shift + index] = start + ends[index]!;
    this.count += count - 1;
    return shift;
  }

  /** Takes in other texts, of which equal ones get one number. Returns their new numbers. */
  internAll({ count, bytes, ends, hashes }: TextsData): Int32Array {
    this.reserve(count - 1, ends[count - 1]!);
    this.growSlots(this.count + count - 1);
    const numbers = new Int32Array(count);
    for (let first = 1; first < count; first += PREFETCHED) {
      const last = Math.min(count, first + PREFETCHED);
      // A prefetch: these loads are independent, so their cache misses overlap.
      for (let index = first; index < last; index++)
        numbers[index] = this.slots[hashes[index]! & (this.slots.length - 1)]!;
      for (let index = first; index < last; index++)
        numbers[index] = this.keepIfNew(this.appendBytes(bytes, ends[index - 1]!, ends[index]!, hashes[index]!));
    }
    return numbers;
  }

  data(): TextsData {
    return { count: this.count, bytes: this.bytes, ends: this.ends, hashes: this.hashes };
  }

  private appendBytes(source: Uint8Array, from: number, to: number, hash: number): number {
    const { bytes, count } = this;
    let end = this.ends[count - 1]!;
    for (let at = from; at < to; at++) bytes[end++] = source[at]!;
    this.ends[count] = end;
    this.hashes[count] = hash;
    return this.count++;
  }

  private reserve(texts: number, byteCount: number): void {
    const used = this.ends[this.count - 1]!;
    if (used + byteCount > this.bytes.length) {
      this.bytes = grown(this.bytes.subarray(0, used), used + byteCount);
      this.view = undefined;
    }
    if (this.count + texts > this.ends.length) {
      this.ends = grown(this.ends, this.count + texts);
      this.hashes = grown(this.hashes, this.count + texts);
    }
  }

  /** Takes the newest text back if an equal one is there. */
  private keepIfNew(newest: number): number {
    const slot = this.slotOf(newest);
    if (this.slots[slot] !== 0) {
      this.count--;
      return this.slots[slot]!;
    }
    this.slots[slot] = newest;
    return newest;
  }

  /** The texts are known to differ, so none need be compared. */
  private growSlots(count: number): void {
    if (2 * count <= this.slots.length) return;
    // Fresh memory that is read before it is written costs two page faults.
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * count))).fill(0);
    for (let index = 1; index < this.count; index++) {
      let slot = this.hashes[index]! & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = index;
    }
    this.slots = slots;
  }

  private slotOf(index: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = this.hashes[index]! & mask;
    while (slots[slot] !== 0 && !this.areEqual(slots[slot]!, index)) slot = (slot + 1) & mask;
    return slot;
  }
}
