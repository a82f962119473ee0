import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJson } from "../../src/read/json/parse.js";
import {
  asMessages,
  generatedTextOf,
  lengthOf,
  readablePromptOf,
  readableReplyOf,
  responseOf,
  toolCallsOf,
} from "../../src/read/transcript.js";
import { RUNS } from "../json/support.js";
import { measured, scanned, selectionFor, texts } from "./support.js";

const user = { role: "user", content: "What is 6 × 7?" };
const says = (content, more) => ({ role: "assistant", content, ...more });
const part = (text, type = "text") => ({ type, text });

/** One turn that reasons, speaks and calls a tool, as each tool logs it. */
function shapesOf({ thought, reply, name, input, id }) {
  const call = { name, arguments: JSON.stringify(input) };
  const openAi = { id, type: "function", function: call };
  const withCalls = (calls) => [says(reply, { reasoning_content: thought, tool_calls: calls })];
  const [head, ...tail] = [...reply, ""];
  return [
    withCalls([openAi]),
    withCalls([JSON.stringify(openAi)]),
    withCalls(JSON.stringify([openAi])),
    withCalls([{ id, name, arguments: input }]),
    withCalls([{ tool_call_id: id, function_name: name, arguments: input }]),
    [{ function_call: call, content: reply, reasoning: thought, role: "assistant" }],
    [
      says([{ type: "reasoning", reasoning: thought }, part(reply)], {
        tool_calls: [{ id, function: name, arguments: input }],
      }),
    ],
    [
      says([
        { type: "thinking", thinking: thought, signature: id },
        part(head),
        { type: "tool_use", id, name, input },
        part(tail.join("")),
      ]),
    ],
    [
      { type: "reasoning", id, summary: [part(thought, "summary_text")] },
      says([part(reply, "output_text")], { type: "message", id }),
      { type: "function_call", call_id: id, ...call },
      { type: "function_call_output", call_id: id, output: "42" },
    ],
  ];
}

describe("generated text", () => {
  it("is the same in every shape of turn, and leaves out ids and other speakers", () => {
    const input = fc.record({ code: texts, limit: fc.nat() });
    const turns = fc.record({ thought: texts, reply: texts, name: fc.constantFrom("bash", "größe"), input });
    const property = fc.property(turns, texts, (turn, other) => {
      const all = shapesOf({ ...turn, id: "call_1" }).map((shape) => measured({ messages: [user, ...shape] }));
      const [renamed] = shapesOf({ ...turn, id: "call_2" });
      const expected = measured({ messages: [...renamed, { content: other, role: "tool" }] });
      expect(expected.chars).toBe([...(turn.thought + turn.reply + turn.name + JSON.stringify(turn.input))].length);
      for (const each of all)
        expect(each).toMatchObject({ chars: expected.chars, hash: expected.hash, isBlank: false });
    });
    fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 25 });
  });

  it("differs with any piece, and with the order of turns", () => {
    const turn = { thought: "a", reply: "b", name: "c", input: { d: 1 }, id: "1" };
    const changes = [{}, { thought: "x" }, { reply: "x" }, { name: "x" }, { input: {} }, { thought: "b", reply: "a" }];
    const chats = changes.map((change) => shapesOf({ ...turn, ...change })[0]);
    for (const words of ["a", "b", "aa", "ab", "ba", "aab", "aba", "baa"]) chats.push([...words].map((w) => says(w)));
    expect(new Set(chats.map((messages) => measured({ messages }).hash)).size).toBe(chats.length);
  });

  it.each([
    { response: 42 },
    { response: ["42"] },
    { response: [part("4"), part("2")] },
    { response: [user, says("42")] },
    { response: says("42") },
    { messages: [user], response: "42" },
    { messages: [says(null), says("42")], response: "ignored" },
    { messages: [says(null, { refusal: "42" })] },
    { messages: JSON.stringify([user, says("42")]) },
  ])("of %j is that of the reply 42", (record) => {
    const { hash } = measured({ response: "42" });
    expect(measured({ ...record, answer: "42" })).toMatchObject({ chars: 2, hash, matchesAnswer: true });
  });

  it.each([
    { messages: [says(null, { tool_calls: [] })] },
    { messages: [says([part(" ")]), says("\n")] },
    { response: "" },
    { response: [] },
  ])("of %j is logged and blank", (record) => {
    expect(measured(record).isBlank).toBe(true);
  });

  it.each([
    {},
    { messages: null, response: null },
    { messages: [] },
    { messages: [user] },
    { messages: [user, { role: "assistant", action: "go north" }] },
    { messages: [user, says("", { action: "go north" })] },
    { messages: [user, says(null, { action: { move: "north" } })] },
    { commands: "" },
    { messages: "see trajectory.json" },
    { messages: [user, { role: "model", content: "42" }] },
    { messages: [{ from: "gpt", value: "42" }] },
    { messages: [{ role: "assistant", parts: ["42"] }] },
    { messages: [says(null, { tool_calls: 2 })] },
    { messages: [says(null, { tool_calls: [{}] })] },
    { messages: [says([{ type: "image", source: "42.png" }])] },
    { messages: [says({ value: "42" })] },
    { response: [101, 7592] },
    { response: { status: 200 } },
  ])("of %j is not logged", (record) => {
    expect(measured(record)).toBeUndefined();
  });

  it("takes the final answer from the last reply alone", () => {
    const matches = (...messages) => measured({ messages, answer: "42" }).matchesAnswer;
    expect(matches(says("\\boxed{1}"), user, says([part("\\boxed{4"), part("2}")]), user)).toBe(true);
    expect(matches(says("\\boxed{42}"), says("Done."))).toBe(false);
    expect(matches(says("\\boxed{42}"), says(null))).toBe(false);
    expect(matches(says("", { reasoning_content: "\\boxed{42}" }))).toBe(false);
    expect(matches(says([part("\\boxed{42}", "reasoning")]))).toBe(false);
  });

  it("takes a plain completion for one turn", () => {
    const { messages } = parseJson(Buffer.from('{"messages": "42"}'), selectionFor("chars"));
    expect(generatedTextOf({ messages: asMessages(messages) })).toEqual(generatedTextOf({ response: "42" }));
  });

  it("takes an empty list of a completion for an empty reply", () => {
    expect(generatedTextOf({ messages: asMessages([]) }).isBlank).toBe(true);
  });

  it("does not fail on text that is not UTF-8", () => {
    const shapes = shapesOf({ thought: "é", reply: "café", name: "é", input: { é: "é" }, id: "é" });
    for (const record of [...shapes.map((messages) => ({ messages })), { response: "é" }, { response: "[é]" }]) {
      expect(scanned(Buffer.from(JSON.stringify(record), "latin1")).isBlank).toBe(false);
    }
    const withAnswer = Buffer.from('{"messages": [{"role": "assistant"}], "answer": "é"}', "latin1");
    expect(() => scanned(withAnswer)).toThrow("not UTF-8");
  });

  it("leaves what else comes from a transcript as it was", () => {
    const messages = [user, says("a", { tool_calls: [{}, {}] }), says([{ type: "tool_use" }, part("b")])];
    const read = (path) => parseJson(Buffer.from(JSON.stringify({ messages })), selectionFor("chars", path));
    expect([toolCallsOf(read("tool_calls")), lengthOf(read("length")), responseOf(read("response"))]).toEqual([
      3,
      2,
      "b",
    ]);
  });

  it("leaves other speakers' text undecoded, and still checks it", () => {
    const json = JSON.stringify({ messages: [user] });
    expect(parseJson(Buffer.from(json), selectionFor("chars")).messages[0].content).not.toBeTypeOf("string");
    expect(() => scanned(json.replace("What", "\\What"))).toThrow("unexpected");
  });
});

describe("readable text", () => {
  it("shows reasoning, replies and calls in every shape", () => {
    for (const shape of shapesOf({ thought: "Hm.", reply: "Let me see.", name: "bash", input: { n: 1 }, id: "1" })) {
      expect(readableReplyOf({ messages: [user, ...shape, says("42")] })).toBe(
        "[reasoning] Hm.\n\nLet me see.\n\n[call] bash 1\n\n42",
      );
    }
    expect([{ response: 42 }, { messages: [] }, {}].map(readableReplyOf)).toEqual(["42", undefined, undefined]);
  });

  it("shows the prompt, else what came before the first reply", () => {
    const system = { role: "system", content: [part("Be brief.")] };
    expect(readablePromptOf({ prompt: "Why?", messages: [user] })).toBe("Why?");
    expect(readablePromptOf({ prompt: [user] })).toBe(user.content);
    expect(readablePromptOf({ messages: [system, user, says("42"), user] })).toBe(
      `system: Be brief.\n\nuser: ${user.content}`,
    );
    expect(readablePromptOf({ messages: [says("42")] })).toBeUndefined();
  });
});
