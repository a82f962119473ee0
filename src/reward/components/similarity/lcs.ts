import type { SymbolPair } from "./symbols.js";

// Two of these words and a carry still add up within a 32-bit integer.
const WORD_BITS = 30;
const FULL_WORD = 2 ** WORD_BITS - 1;

/** The bit-parallel length of Crochemore et al., one word of `a` at a time, so that memory is linear. */
export function longestCommonSubsequence({ a, b, symbolCount }: SymbolPair): number {
  const positions: number[] = new Array(symbolCount).fill(0);
  const carries: number[] = new Array(b.length).fill(0);
  let length = 0;
  for (let start = 0; start < a.length; start += WORD_BITS) {
    const end = Math.min(start + WORD_BITS, a.length);
    for (let index = start; index < end; index++) positions[a[index]!]! |= 1 << (index - start);
    let unmatched = FULL_WORD;
    for (let index = 0; index < b.length; index++) {
      const matches = unmatched & positions[b[index]!]!;
      const sum = (unmatched + matches + carries[index]!) | 0;
      carries[index] = sum >>> WORD_BITS;
      unmatched = (sum | (unmatched ^ matches)) & FULL_WORD;
    }
    for (let index = start; index < end; index++) {
      positions[a[index]!] = 0;
      length += ~(unmatched >> (index - start)) & 1;
    }
  }
  return length;
}
