/** Two texts by code point, each code point numbered from 0 so that it can index an array. */
export interface SymbolPair {
  readonly a: readonly number[];
  readonly b: readonly number[];
  readonly symbolCount: number;
}

const ASCII = 128;

export function encodePair(first: string, second: string): SymbolPair {
  const others = new Map<number, number>();
  const encode = (text: string): number[] => {
    const symbols: number[] = [];
    for (let index = 0; index < text.length; index++) {
      const point = text.codePointAt(index)!;
      if (point > 0xffff) index++;
      if (point >= ASCII && !others.has(point)) others.set(point, ASCII + others.size);
      symbols.push(point < ASCII ? point : others.get(point)!);
    }
    return symbols;
  };
  return { a: encode(first), b: encode(second), symbolCount: ASCII + others.size };
}
