import fc from "fast-check";
import { expect, test } from "vitest";
import { packed, unpackedBatch } from "../../src/read/containers/packed-values.js";

test("any column survives its way between threads", () => {
  const value = fc.oneof(
    fc.double(),
    fc.string({ unit: "binary", maxLength: 200, size: "max" }),
    fc.constantFrom(null, undefined, true, false, 0, 1, "", "a", [1], { a: "b" }),
  );
  const property = fc.property(fc.array(value), (values) => {
    const columns = [{ values: structuredClone(packed(values.length, (row) => values[row])) }];
    expect(unpackedBatch({ columns }).columns[0].values).toEqual(values);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
