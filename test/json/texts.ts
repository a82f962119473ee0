import fc from "fast-check";
import type { Selection } from "../../src/rollout/selection.js";

const KEYS = [
  "a",
  "b",
  "",
  "0",
  "status",
  "eight_ch",
  "eight_ch2",
  "sixteen_chars_xx",
  "a/b",
  'q"\\',
  "récompense",
  "😀",
  "__proto__",
  "constructor",
  "k".repeat(128),
  "k".repeat(150),
  "\ud800",
  "\u2028",
];

const digits = (maxLength: number): fc.Arbitrary<string> =>
  fc.string({ unit: fc.constantFrom(..."00123456789"), minLength: 1, maxLength, size: "max" });

export const numberTexts: fc.Arbitrary<string> = fc.oneof(
  fc.integer().map(String),
  fc.double().map(String),
  fc.bigInt({ min: -(2n ** 65n), max: 2n ** 65n }).map(String),
  fc
    .tuple(
      fc.constantFrom("", "-"),
      fc.oneof(fc.constant("0"), digits(20)).map((whole) => whole.replace(/^0+(?=.)/, "")),
      fc.option(digits(24)),
      fc.option(fc.tuple(fc.constantFrom("e", "E", "e-", "e+", "e-000"), digits(2))),
    )
    .map(([sign, whole, fraction, power]) => sign + whole + (fraction ? `.${fraction}` : "") + (power?.join("") ?? "")),
);

const pieces = fc.oneof(
  fc.constantFrom(...'\\n \\t \\r \\b \\f \\/ \\\\ \\\\\\\\ \\" \\u00e9 \\uD83D \\ude00 \\u0000'.split(" ")),
  fc.constantFrom("é", "漢", "😀", "\ufffd", "\ufeff", "\x7f", "passed", "u", "n", " ", "!", "NaN", "{", "]"),
  fc.nat(70).map((length) => "x".repeat(length)),
);
const stringTexts = fc.oneof(fc.array(pieces, { maxLength: 2 }), fc.array(pieces, { maxLength: 30, size: "max" }));

const escapeAll = (key: string): string =>
  `"${key.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;
const quoted = stringTexts.map((parts) => `"${parts.join("")}"`);
const keyTexts = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom(...KEYS.map((key) => JSON.stringify(key))) },
  { weight: 1, arbitrary: fc.constantFrom(...KEYS.map(escapeAll)) },
  { weight: 1, arbitrary: quoted },
);

/** Well-formed texts, written in ways that JSON.stringify never would. */
export function jsonTexts(spansLines: boolean): fc.Arbitrary<string> {
  const space = fc.constantFrom(
    "",
    "",
    "",
    " ",
    " ",
    "\t",
    "\r",
    " ".repeat(17),
    ...(spansLines ? ["\n", "\r\n  "] : []),
  );
  const padded = (text: fc.Arbitrary<string>): fc.Arbitrary<string> =>
    fc.tuple(space, text, space).map((parts) => parts.join(""));
  const literals = fc.constantFrom("true", "false", "null", "NaN", "Infinity", "-Infinity", "-0", "[ ]", "{ }");
  let value = fc.oneof(literals, numberTexts, quoted);
  for (let depth = 0; depth < 3; depth++) {
    const member = fc.tuple(padded(keyTexts), padded(value)).map((pair) => pair.join(":"));
    const object = fc.array(member, { maxLength: 5 }).map((members) => `{${members}}`);
    const array = fc.array(padded(value), { maxLength: 4 }).map((elements) => `[${elements}]`);
    value = fc.oneof(value, object, object, array);
  }
  return padded(value);
}

const edits = fc.record({
  place: fc.noBias(fc.nat(9999)),
  removed: fc.constantFrom(0, 0, 1, 1, 2, 1e6),
  inserted: fc.oneof(
    fc.constantFrom("", ...'"\\,:{}[]-+.0eEu \n'),
    fc.noBias(fc.nat(127)).map((code) => String.fromCharCode(code)),
    fc.constantFrom("é", "\u00a0", "NaN", "\\u12"),
  ),
});

/** The same texts with up to two slips, after which about half are malformed. */
export function damaged(texts: fc.Arbitrary<string>): fc.Arbitrary<string> {
  return fc.tuple(texts, fc.array(edits, { maxLength: 2 })).map(([text, slips]) => {
    const characters = [...text];
    for (const { place, removed, inserted } of slips) {
      characters.splice(Math.floor((place / 1e4) * (characters.length + 1)), removed, inserted);
    }
    // A mark at the start of a line is allowed, unlike in JSON.parse, and has its own tests.
    return characters.join("").replace(/^[\s\ufeff]+/gm, (blanks) => blanks.replaceAll("\ufeff", ""));
  });
}

function selectionsTo(depth: number): fc.Arbitrary<Selection> {
  const leaf = fc.constantFrom<Selection>(true, false, "scalar");
  if (depth === 0) return leaf;
  const inner = selectionsTo(depth - 1);
  const fields = fc.record({
    named: fc.array(fc.tuple(fc.constantFrom(...KEYS), inner), { maxLength: 8 }).map((pairs) => new Map(pairs)),
    others: fc.oneof(fc.constant(false), inner),
    withLine: fc.boolean(),
    strings: fc.constantFrom("exact", "lenient"),
    tallied: fc.constant(false),
    onlyWhere: fc.constant(undefined),
  });
  return fc.oneof(leaf, fields, fields);
}

export const selections: fc.Arbitrary<Selection> = selectionsTo(3);
