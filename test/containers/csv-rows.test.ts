import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CsvRows } from "../../src/read/containers/csv-rows.js";

const RUNS = { seed: 1, numRuns: 2000 };

/** Each row as its line and its trimmed cells, from text that arrives in pieces of `size`. */
function read(text, size = text.length, syntax = { delimiter: ",", hasBareCr: false }) {
  const found = [];
  const rows = new CsvRows(syntax, (row, line) => found.push([line, ...row.map((cell) => cell.trim())]));
  for (let at = 0; at < text.length; at += size) rows.write(text.slice(at, at + size));
  rows.end();
  return found;
}

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 30 });
const size = fc.integer({ min: 1, max: 40 });

test("what csv-stringify writes is read as csv-parse reads it, with the line of each row", () => {
  const table = fc.array(fc.array(textOf(...'ab é,;\t"\n'), { minLength: 2, maxLength: 4 }), { minLength: 1 });
  const options = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    record_delimiter: fc.constantFrom("\n", "\r\n", "\r"),
    quoted: fc.boolean(),
    bom: fc.boolean(),
    eof: fc.boolean(),
  });
  const property = fc.property(table, options, size, (rows, options, size) => {
    const { delimiter, record_delimiter } = options;
    const text = stringify(rows, { ...options, quoted_match: "\n" });
    let line = 1;
    const expected = parse(text, { delimiter, record_delimiter, bom: true, relax_column_count: true }).map((row) => {
      const start = line;
      line += row.join("").split("\n").length;
      return [start, ...row.map((cell) => cell.trim())];
    });
    expect(read(text, size, { delimiter, hasBareCr: record_delimiter === "\r" })).toEqual(expected);
  });
  fc.assert(property, RUNS);
});

test("any text gives the same rows, or the same fault, wherever it is cut", () => {
  const outcome = (...given) => {
    try {
      return read(...given);
    } catch ({ message, line }) {
      return { message, line };
    }
  };
  const property = fc.property(textOf(...'a ,""\r\n\n'), size, fc.boolean(), (text, size, hasBareCr) => {
    const syntax = { delimiter: ",", hasBareCr };
    expect(outcome(text, size, syntax)).toEqual(outcome(text, text.length, syntax));
  });
  fc.assert(property, RUNS);
});

test("a stray quote is part of its cell, and swallows no rows", () => {
  expect(read('"Stop" she said,"x"\n5" disk,1\n"open,2\n"a,b",3\n"say "hi" now",4\n')).toEqual([
    [1, '"Stop" she said', "x"],
    [2, '5" disk', "1"],
    [3, '"open', "2"],
    [4, "a,b", "3"],
    [5, '"say "hi" now"', "4"],
  ]);
});

test("a CR inside a cell stays there, and starts no line", () => {
  expect(read('a,"10%\r20%"\r\nb,c\n')).toEqual([
    [1, "a", "10%\r20%"],
    [2, "b", "c"],
  ]);
});

test("a quote that stays open for 64 MiB is refused with its line", () => {
  expect(() =>
    read(
      `a\n"${"b"
        .repeat(1023)
        .concat("\n")
        .repeat(2 ** 16)}`,
      2 ** 18,
    ),
  ).toThrow(expect.objectContaining({ message: "a row over 64 MiB", line: 2 }));
});
