import { strictEqual } from "node:assert";
import { describe, expect, it } from "vitest";
import { MAX_LINE_BYTES } from "../../src/read/json/limits.js";
import { parseJson } from "../../src/read/json/parse.js";
import { type ByteSource, JsonReader } from "../../src/read/json/reader.js";
import { fields, withLine } from "../../src/rollout/selection.js";
import { lineOf, longSource, readAll, sourceOf } from "./support.js";

const sampleOf = (text: string | Uint8Array): Promise<unknown[]> => new JsonReader(sourceOf(text)).sample();

describe("the layout", () => {
  it.each([
    ["", "lines", "lines"],
    ['\ufeff\r\n{"a": 1}\r\n{"a": 2}', "lines", "lines"],
    ['{"a": 1}', "lines", "lines"],
    ['{\n  "a": 1\n}', "values", "values"],
    ['{"a": [\n{"b": 1}\n]}', "values", "lines"],
    ['{"a": 1} {"a": 2}', "values", "lines"],
    ['{"a": \n\n{"a": 2}\n{"a": 3}\nrest', "lines", "lines"],
    ['starting\n{"a": 2}', "lines", "lines"],
    ['[{"a": 1}]\n\n', "elements", "elements"],
    ['[\n{"a": 1}\n]', "elements", "elements"],
    ['[{"a": 1},\n{"a": 2}]', "elements", "elements"],
    ["[1]\n[2]", "elements", "lines"],
    ["[INFO] starting\n{}", "elements", "lines"],
  ])("of %j is %s, or %s in a file named as JSON Lines", async (text, unnamed, named) => {
    expect(await new JsonReader(sourceOf(text, [1])).layout()).toBe(unnamed);
    expect(await new JsonReader(sourceOf(text), { namedAsLines: true }).layout()).toBe(named);
  });
});

describe("JSON Lines", () => {
  it("ignore blank lines, CRLF and byte order marks, and count them", async () => {
    const outcome = await readAll(sourceOf("\ufeff\n{}\r\n \r\n\ufeff{}\n"), { selection: withLine(true) });
    expect(outcome).toMatchObject({ lines: [2, 4], malformed: [], newlines: 4 });
    expect(outcome.values.map(lineOf)).toEqual([2, 4]);
  });

  it("go on after a bad line, and tell a torn last one", async () => {
    const outcome = await readAll(sourceOf(Buffer.from('1\n{"a":\n"\xff"\n4\n"caf\xc3', "latin1")));
    expect(outcome.values).toEqual([1, 4]);
    expect(outcome.malformed).toEqual([
      { kind: "syntax", message: "the line ends inside a value", line: 2, torn: false },
      { kind: "encoding", message: "text that is not UTF-8", line: 3, torn: false },
      { kind: "syntax", message: "the text ends inside a value", line: 5, torn: true },
    ]);
  });

  it("refuse a record over two lines, even just after the same text was read as a document", async () => {
    const text = '{\n"a": 1}';
    expect((await readAll(sourceOf(text), { layout: "values" })).values).toEqual([{ a: 1 }]);
    expect((await readAll(sourceOf(text), { layout: "lines" })).malformed).toHaveLength(2);
  });
});

describe("other layouts", () => {
  it("need whitespace between values", async () => {
    expect((await readAll(sourceOf("01"), { layout: "values" })).thrown?.message).toBe('unexpected "1" at column 2');
  });

  it("throw bad UTF-8", async () => {
    const outcome = await readAll(sourceOf(Buffer.from('[1,\n"\xff"]', "latin1")));
    expect(outcome).toMatchObject({ values: [1], thrown: { kind: "encoding", line: 2 } });
  });
});

describe("a source of many buffers", () => {
  const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, name: `row ${id}`, text: "é\n".repeat(id % 40) }));

  it.each([
    ["lines", rows.map((row) => JSON.stringify(row)).join("\n"), rows],
    ["elements", JSON.stringify(rows, null, 2), rows],
    ["values", JSON.stringify({ rows }, null, 2), [{ rows }]],
  ])("is read whole as %s", async (_, text, expected) => {
    const outcome = await readAll(sourceOf(text, [100_003]), { sampleFirst: true });
    strictEqual(JSON.stringify(outcome.values), JSON.stringify(expected));
    expect(outcome.newlines).toBe(text.split("\n").length - 1);
  });

  it("waits for the sink, which may parse other documents", async () => {
    const events: unknown[] = [];
    await new JsonReader(sourceOf('{"a": "[1]"}\n{"a": "[2]"}\n{"a": "[3]"}\n', [26])).each(fields({ a: true }), {
      record: (value) => events.push(parseJson(Buffer.from((value as { a: string }).a), true)),
      malformed: () => expect.unreachable(),
      drain: () => new Promise((resolve) => setImmediate(() => resolve(void events.push("drained")))),
    });
    expect(events).toEqual([[1], [2], "drained", [3], "drained"]);
  });
});

describe("a sample", () => {
  it("cuts arrays short, replaces bad UTF-8 and passes over bad lines", async () => {
    const text = Buffer.from('{"a": [[1,2,3,4,5,6,7,8,9]]}\nbad\n"\xff"', "latin1");
    expect(await sampleOf(text)).toEqual([{ a: [[1, 2, 3, 4, 5, 6, 7, 8]] }, "\ufffd"]);
  });

  it("stops at 64 records, or sooner if they are long", async () => {
    expect(await sampleOf(`[${"{},".repeat(100)}{}]`)).toHaveLength(64);
    expect(await sampleOf(`"${"x".repeat(200_000)}"\n`.repeat(5))).toHaveLength(2);
  });

  it("has the text under an unsampled key only in its first two records, and the reading has all of it", async () => {
    const records = ["a", "b\n", "c"].map((output, step) => ({ output, step }));
    const reader = new JsonReader(sourceOf(JSON.stringify(records)), { unsampled: ["output"] });
    expect(await reader.sample()).toEqual([records[0], records[1], { output: "", step: 2 }]);
    const read = [];
    await reader.each(true, { record: (record) => read.push(record), malformed: () => {} });
    expect(read).toEqual(records);
  });

  it("throws only if the first record of a document is bad", async () => {
    expect(await sampleOf("[1, bad]")).toEqual([1]);
    await expect(sampleOf("[bad, 1]")).rejects.toMatchObject({ kind: "syntax" });
  });
});

describe("limits", () => {
  it("allow a line of the greatest length, and not a byte more", async () => {
    const read = (length: number) => readAll(longSource('1\n"', "x", length - 2, '"\n3'), { selection: false });
    expect((await read(MAX_LINE_BYTES)).lines).toEqual([1, 2, 3]);
    expect(await read(MAX_LINE_BYTES + 1)).toMatchObject({
      lines: [1, 3],
      malformed: [{ kind: "size", message: "a line longer than 64 MiB", line: 2, torn: false }],
    });
  });

  it("report an endless line without reading on", async () => {
    const reader = new JsonReader(longSource('{"a": "', "x", Number.POSITIVE_INFINITY), { namedAsLines: true });
    const stop = (problem: unknown): never => {
      throw problem;
    };
    expect(await reader.sample()).toEqual([]);
    await expect(reader.each(true, { record: stop, malformed: stop })).rejects.toMatchObject({ kind: "size", line: 1 });
  });

  it("refuse to keep an array that JavaScript could not hold", async () => {
    const outcome = await readAll(longSource("[[", "0,", 2 ** 26, "0]]"), { layout: "elements" });
    expect(outcome.thrown).toEqual({ kind: "size", message: "more values than fit in memory", line: 1 });
  });

  it("let a document on one line be longer", async () => {
    const source = longSource('{"a": "', "x", MAX_LINE_BYTES, '", "b": 1}');
    expect((await readAll(source, { selection: fields({ b: true }) })).values).toEqual([{ b: 1 }]);
  });

  it.each([
    ["", "1"],
    ["1\n", "2"],
    ["[1,", "2]"],
    ["{\n}", "2"],
  ])("keep no blanks between %j and %j", async (head, tail) => {
    const blanks = longSource(head, " \n", 16_000_000, tail);
    let memory = 0;
    const source: ByteSource = {
      read(target) {
        memory = Math.max(memory, target.byteOffset);
        return blanks.read(target);
      },
    };
    const outcome = await readAll(source, { layout: head === "{\n}" ? "values" : undefined, sampleFirst: true });
    expect(outcome.lines.at(-1)).toBe(8_000_000 + head.split("\n").length);
    expect(memory).toBeLessThan(8_000_000);
  });
});

describe("closing", () => {
  it("twice does not give one scanner to two readers", async () => {
    const closed = new JsonReader(sourceOf("0"));
    closed.close();
    closed.close();
    const readers = [new JsonReader(sourceOf("1")), new JsonReader(sourceOf("2"))];
    await Promise.all(readers.map((reader) => reader.layout()));
    expect(await Promise.all(readers.map((reader) => reader.sample()))).toEqual([[1], [2]]);
    await expect(closed.sample()).rejects.toThrow("closed");
  });
});
