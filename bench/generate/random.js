/** Seeded draws (mulberry32), so that every machine times the same bytes. */
export function seededRandom(seed) {
  let state = seed;
  function fraction() {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }
  const integer = (low, high) => low + Math.floor(fraction() * (high - low + 1));
  const hex = (digits) => times(digits, () => integer(0, 15).toString(16)).join("");
  return {
    fraction,
    integer,
    hex,
    chance: (probability) => fraction() < probability,
    pick: (items) => items[integer(0, items.length - 1)],
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
    shuffle(items) {
      for (let last = items.length - 1; last > 0; last--) {
        const other = integer(0, last);
        [items[last], items[other]] = [items[other], items[last]];
      }
      return items;
    },
  };
}

export function times(count, make) {
  const items = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}
