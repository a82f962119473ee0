const MOST_CLAIMS = 256;

/** Shared among threads: the position of the next item that nobody has taken. */
export function newCounter(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
}

/** The positions that this thread takes of `count` items. Many small items are claimed several at a time. */
export function* claims(next: Int32Array, count: number): Generator<number> {
  const size = Math.ceil(count / MOST_CLAIMS);
  for (let first = Atomics.add(next, 0, size); first < count; first = Atomics.add(next, 0, size)) {
    for (let unit = first; unit < Math.min(count, first + size); unit++) yield unit;
  }
}
