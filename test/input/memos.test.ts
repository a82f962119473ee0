import fc from "fast-check";
import { expect, test } from "vitest";
import { SelectionPool } from "../../src/read/records/selection-pool.js";
import { KeyFilter } from "../../src/rollout/key-filter.js";
import { fields } from "../../src/rollout/selection.js";

test("a key filter follows records whose keys come, go and change places", () => {
  const isKept = (key) => key !== "b";
  const property = fc.property(fc.array(fc.shuffledSubarray(["a", "b", "c"])), (keyLists) => {
    const filter = new KeyFilter(isKept);
    for (const keys of keyLists)
      expect(filter.keysOf(Object.fromEntries(keys.map((key) => [key, 1])))).toEqual(keys.filter(isKept));
  });
  fc.assert(property, { seed: 1 });
});

test("a pool gives equal selections one object, and keeps apart those that differ anywhere", () => {
  const pool = new SelectionPool();
  const around = (inner) => fields({ outer: fields({ inner }) });
  const first = pool.shared(around(fields({ a: true })));
  expect(pool.shared(around(fields({ a: true })))).toBe(first);
  const others = [
    fields({ b: true }),
    fields({ a: "scalar" }),
    fields({ a: true }, true),
    { ...fields({ a: true }), tallied: true },
    { ...fields({ a: true }), coarse: true },
  ];
  expect(new Set([first, ...others.map((inner) => pool.shared(around(inner)))]).size).toBe(6);
});
