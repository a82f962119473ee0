import type { SymbolPair } from "./symbols.js";

type Window = [aFrom: number, aTo: number, bFrom: number, bTo: number];

const AUTOJUNK_LENGTH = 200;

/** Where each symbol stands in `b`. Python leaves out those that make up over 1% of a long text. */
function positionsIn({ b, symbolCount }: SymbolPair): (number[] | undefined)[] {
  const positions: (number[] | undefined)[] = new Array(symbolCount).fill(undefined);
  b.forEach((symbol, index) => {
    positions[symbol] ??= [];
    positions[symbol].push(index);
  });
  const most = b.length >= AUTOJUNK_LENGTH ? Math.floor(b.length / 100) + 1 : Infinity;
  return positions.map((list) => (list && list.length > most ? undefined : list));
}

/** The total size of the matching blocks of Python's `SequenceMatcher(None, a, b)`. */
export function matchingCharacters(pair: SymbolPair): number {
  const { a, b } = pair;
  const positions = positionsIn(pair);
  // The match ending at b[j - 1] has length runs[j], if it was found in the row stamped in rows[j].
  const runs: number[] = new Array(b.length + 1).fill(0);
  const rows: number[] = new Array(b.length + 1).fill(-1);
  let row = 0;

  const longestMatch = ([aFrom, aTo, bFrom, bTo]: Window): [number, number, number] => {
    let [aStart, bStart, size] = [aFrom, bFrom, 0];
    row++;
    for (let i = aFrom; i < aTo; i++) {
      row++;
      const list = positions[a[i]!];
      if (!list) continue;
      // Backwards, so that a run is read before this row overwrites it. Among equals the earliest wins.
      let isFromThisRow = false;
      for (let k = list.length - 1; k >= 0 && list[k]! >= bFrom; k--) {
        const j = list[k]!;
        if (j >= bTo) continue;
        const run = (rows[j] === row - 1 ? runs[j]! : 0) + 1;
        runs[j + 1] = run;
        rows[j + 1] = row;
        if (run < size || (run === size && !isFromThisRow)) continue;
        aStart = i - run + 1;
        bStart = j - run + 1;
        size = run;
        isFromThisRow = true;
      }
    }
    for (; aStart > aFrom && bStart > bFrom && a[aStart - 1] === b[bStart - 1]; size++) {
      aStart--;
      bStart--;
    }
    while (aStart + size < aTo && bStart + size < bTo && a[aStart + size] === b[bStart + size]) size++;
    return [aStart, bStart, size];
  };

  let total = 0;
  const pending: Window[] = [[0, a.length, 0, b.length]];
  for (let window = pending.pop(); window; window = pending.pop()) {
    const [aFrom, aTo, bFrom, bTo] = window;
    if (aFrom >= aTo || bFrom >= bTo) continue;
    const [aStart, bStart, size] = longestMatch(window);
    total += size;
    if (size > 0) pending.push([aFrom, aStart, bFrom, bStart], [aStart + size, aTo, bStart + size, bTo]);
  }
  return total;
}
