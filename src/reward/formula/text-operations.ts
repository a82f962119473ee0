// Python's str methods. A table does not say whether 42 was a number or text, so a number counts as its digits.

type Operand = number | string | object;

const ofTexts =
  <Result>(apply: (text: string, other: string) => Result) =>
  (text: Operand, other: Operand): Result | number =>
    typeof text === "object" || typeof other === "object" ? Number.NaN : apply(String(text), String(other));

function count(text: string, part: string): number {
  if (part === "") return [...text].length + 1;
  let found = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) found++;
  return found;
}

function stripped(text: string, characters: string): string {
  const [letters, unwanted] = [[...text], new Set(characters)];
  const isKept = (letter: string): boolean => !unwanted.has(letter);
  return letters.slice(Math.max(0, letters.findIndex(isKept)), letters.findLastIndex(isKept) + 1).join("");
}

export const includes = ofTexts((text, part) => Number(text.includes(part)));

/** Each takes the text first. */
export const TEXT_OPERATIONS = {
  count: ofTexts(count),
  lower: ofTexts((text) => text.toLowerCase()),
  trim: ofTexts((text) => text.trim()),
  strip: ofTexts(stripped),
  startswith: ofTexts((text, start) => Number(text.startsWith(start))),
  endswith: ofTexts((text, end) => Number(text.endsWith(end))),
};
