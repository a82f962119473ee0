import fc from "fast-check";
import { expect, test } from "vitest";
import { COUNT, FLAG, ID, LABEL, listOf, NAME, NUMBER, SERIAL, truthOr } from "../../src/store/columns.js";
import { joinTables } from "../../src/store/join.js";
import { readersOf, TableWriter } from "../../src/store/table.js";
import { Texts } from "../../src/store/texts.js";
import { times } from "../records.js";

const COLUMNS = {
  number: NUMBER,
  count: COUNT,
  serial: SERIAL,
  flag: FLAG,
  truth: truthOr(null),
  id: ID,
  label: LABEL,
  terms: listOf({ name: NAME, value: NUMBER }),
};
const BLANK = { number: Number.NaN, count: 0, serial: 0, flag: false, truth: null, id: "", label: "", terms: [] };

const text = fc.constantFrom("", "a", "b", "c", "ÿ", "数学");
const small = fc.integer({ min: 0, max: 3 });
const row = fc.record(
  {
    number: small,
    count: small,
    serial: small,
    flag: fc.boolean(),
    truth: fc.constantFrom(null, false, true),
    id: text,
    label: text,
    terms: fc.array(fc.tuple(text, small), { maxLength: 3 }),
  },
  { requiredKeys: [] },
);

function write(table, { terms = [], ...values }) {
  const at = table.rows++;
  for (const name in values) table.columns[name].put(at, values[name]);
  for (const [name, value] of terms) {
    const item = table.columns.terms.add(at);
    table.columns.terms.items.name.put(item, name);
    table.columns.terms.items.value.put(item, value);
  }
}

function read({ terms, ...columns }, at) {
  const values = Object.entries(columns).map(([name, column]) => [name, column.at(at)]);
  return {
    ...Object.fromEntries(values),
    terms: terms.map(at, (item, { name, value }) => [name.at(item), value.at(item)]),
  };
}

function joined(threads, stretches) {
  const tables = times(threads, () => new TableWriter(COLUMNS));
  const segments = stretches.map(([thread, rows]) => {
    const table = thread % threads;
    const from = tables[table].rows;
    for (const own of rows) write(tables[table], own);
    return { table, from, to: tables[table].rows };
  });
  const parts = tables.map((table) => table.part());
  return readersOf(COLUMNS, joinTables(parts, segments));
}

test("rows read back as they were written, however threads share them", () => {
  const stretches = fc.array(fc.tuple(small, fc.array(row, { maxLength: 6 })));
  const property = fc.property(fc.integer({ min: 1, max: 3 }), stretches, (threads, shared) => {
    const columns = joined(threads, shared);
    const rows = shared.flatMap(([, own]) => own);
    expect(rows.map((_, at) => read(columns, at))).toEqual(rows.map((own) => ({ ...BLANK, ...own })));
    expect(columns.label.texts.count).toBe(new Set(["", ...rows.map(({ label = "" }) => label)]).size);
  });
  fc.assert(property, { seed: 22, numRuns: 300 });
});

test.each([1, 2])("a label that recurs after thousands of others has one number, on %i threads", (threads) => {
  const rows = times(5000, (at) => ({ label: `task-${at}` }));
  const { label } = joined(
    threads,
    times(3, (thread) => [thread, rows]),
  );
  expect(label.texts.count).toBe(5001);
  expect(times(15_000, (at) => label.at(at))).toEqual(times(15_000, (at) => `task-${at % 5000}`));
});

test("texts compare as their strings do", () => {
  const spelling = fc.string({ unit: fc.constantFrom("a", "b", "þ", "ÿ", "Ā", "数", "😀"), maxLength: 3 });
  const property = fc.property(spelling, spelling, (a, b) => {
    const texts = new Texts();
    expect(Math.sign(texts.compare(texts.append(a), texts.append(b)))).toBe(Number(a > b) - Number(a < b));
  });
  fc.assert(property, { seed: 22, numRuns: 500 });
});
