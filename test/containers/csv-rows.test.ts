import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { eachRowOfText } from "../../src/read/containers/csv-rows.js";
import { eachRowOfStream } from "../../src/read/containers/csv-scanner.js";

const COMMAS = { delimiter: ",", hasBareCr: false };

/** Each row as its line and its cells, from text that arrives in pieces of `size` bytes. */
async function read(text, size = 1024, syntax = COMMAS) {
  const bytes = Buffer.from(text);
  async function* pieces() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  const found = [];
  await eachRowOfStream(pieces(), syntax, (row, line) => found.push([line, ...row]));
  return found;
}

test("what csv-stringify writes is read back, with the line of each row, wherever it is cut", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab é,;\t"\n', "\r\n"), maxLength: 30 });
  const table = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { minLength: 1 });
  const options = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    record_delimiter: fc.constantFrom("\n", "\r\n", "\r"),
    quoted: fc.boolean(),
    bom: fc.boolean(),
    eof: fc.boolean(),
  });
  const property = fc.asyncProperty(table, options, fc.integer({ min: 3, max: 40 }), async (rows, options, size) => {
    const text = stringify(rows, { ...options, quoted_match: "\n" });
    const syntax = { delimiter: options.delimiter, hasBareCr: options.record_delimiter === "\r" };
    let line = 1;
    const expected = rows.map((row) => {
      const start = line;
      line += row.join("").split("\n").length;
      return [start, ...row];
    });
    expect(await read(text, size, syntax)).toEqual(expected);
    const whole = [];
    eachRowOfText(text, syntax, (row, line) => whole.push([line, ...row]));
    expect(whole).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any text, well formed or not, gives the rows that csv-parse gives", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'aé,,""\n\r '), maxLength: 25 });
  const property = fc.asyncProperty(
    text,
    fc.boolean(),
    fc.integer({ min: 1, max: 9 }),
    async (text, hasBareCr, size) => {
      const syntax = { delimiter: ",", hasBareCr };
      const whole = async () => {
        const rows = [];
        eachRowOfText(text, syntax, (row, line) => rows.push([line, ...row]));
        return rows;
      };
      const problem = ({ message, line }) => `${line}: ${message}`;
      expect(await read(text, size, syntax).catch(problem)).toEqual(await whole().catch(problem));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("a stray quote is part of its cell", async () => {
  expect(await read('"Stop" she said,"x"\n5" disk,1\n"say "hi" now",4\n')).toEqual([
    [1, '"Stop" she said', "x"],
    [2, '5" disk', "1"],
    [3, '"say "hi" now"', "4"],
  ]);
});

test("a CR inside a cell stays there, and starts no line", async () => {
  expect(await read('a,"10%\r20%"\r\nb,c\n')).toEqual([
    [1, "a", "10%\r20%"],
    [2, "b", "c"],
  ]);
});

test("a quote that stays open for 64 MiB is refused with its line", async () => {
  const endless = `${"b".repeat(1023)}\n`.repeat(2 ** 16 + 1);
  await expect(read(`a\n"${endless}`, 2 ** 18)).rejects.toMatchObject({ message: "a row over 64 MiB", line: 2 });
});
