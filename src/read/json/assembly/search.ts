/**
 * The address of the last mark between two addresses, or 0. A mark is 4 to 8 bytes, given as its first and last four.
 * Tries 16 places at a time by its first and last byte.
 */
export function findLast(start: usize, end: usize, first: i32, last: i32, length: usize): usize {
  const firsts = i8x16.splat(<i8>first);
  const lasts = i8x16.splat(<i8>(last >> 24));
  for (let blockEnd = end - length + 1; blockEnd > start; blockEnd -= 16) {
    const block = blockEnd - 16;
    const both = v128.and(i8x16.eq(v128.load(block), firsts), i8x16.eq(v128.load(block + length - 1), lasts));
    for (let places = i8x16.bitmask(both); places; places ^= 1 << (31 - clz(places))) {
      const at = block + 31 - clz(places);
      if (at >= start && load<i32>(at) === first && load<i32>(at + length - 4) === last) return at;
    }
  }
  return 0;
}
