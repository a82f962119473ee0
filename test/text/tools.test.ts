import { describe, expect, it } from "vitest";
import { parseJson } from "../../src/read/json/parse.js";
import { asMessages, textFieldsFor, toolCallsOf, turnsOf } from "../../src/read/transcript.js";
import { measured, selectionFor, spellingsOf } from "./support.js";

const NAMES = ["transcript", "commands", "observations"];
const user = { role: "user", content: "Fix it." };
const says = (content, more) => ({ role: "assistant", content, ...more });
const calls = (name, input) => says(null, { tool_calls: [{ function: { name, arguments: JSON.stringify(input) } }] });
const result = (content, more) => ({ role: "tool", content, ...more });

/** The three texts of a record from objects, after checking that every spelling in JSON agrees. */
function textsOf(record) {
  const read = (logged) => {
    textFieldsFor({ paths: NAMES })(logged);
    return Object.fromEntries(NAMES.map((name) => [name, logged[name]]));
  };
  const expected = read({ ...record });
  for (const json of spellingsOf(record))
    expect(read(parseJson(Buffer.from(json), selectionFor(...NAMES)))).toEqual(expected);
  return expected;
}

describe("transcript, commands and observations", () => {
  const input = { command: `sed -i 's/a/"é"/' f`, options: { timeout: 5, paths: ["x", "y"], cwd: null } };
  const line = `bash sed -i 's/a/"é"/' f 5 x y`;
  const use = (type) => ({ type, id: "1", name: "bash", input });
  const output = [{ type: "text", text: "done" }, { type: "image" }];
  const item = { call_id: "1", name: "bash", arguments: JSON.stringify(input) };

  it.each([
    [[{ ...calls("bash", input), content: "Look." }, result("done")]],
    [[says("Look.", { tool_calls: [JSON.stringify(item)] }), { content: output, role: "tool" }]],
    [[says("Look.", { tool_calls: [{ function: "bash", arguments: input }] }), result({ stdout: "done" })]],
    [
      [
        says([{ type: "text", text: "Look." }, use("tool_use")]),
        { ...user, content: [{ type: "tool_result", content: output }] },
      ],
    ],
    [[says([{ type: "text", text: "Look." }, use("mcp_tool_use"), { type: "mcp_tool_result", content: "done" }])]],
    [[says("Look."), { type: "function_call", ...item }, { type: "function_call_output", output: "done" }]],
    [[says("Look."), { type: "mcp_call", ...item, output: "done", error: null }]],
  ])("are the same in each shape: %#", (turns) => {
    const messages = [user, ...turns];
    expect(textsOf({ messages })).toEqual({ transcript: `Look.\n${line}`, commands: line, observations: "done" });
    expect(turnsOf({ messages })).toEqual([
      { source: "transcript", text: "Look." },
      { source: "commands", text: line },
    ]);
    expect(measured({ messages })).toMatchObject({ toolResults: 1, toolErrors: 0, endsOnOpenCall: false });
    expect(toolCallsOf({ messages })).toBe(1);
  });

  it("take arguments that are no JSON as they are", () => {
    const messages = [
      { type: "custom_tool_call", name: "patch", input: "{ a\n+b" },
      { type: "local_shell_call", action: { type: "exec", command: ["ls", "-l"] } },
    ];
    expect(textsOf({ messages }).commands).toBe("patch { a\n+b\nlocal_shell ls -l");
  });

  it("take a list of arguments as any other value", () => {
    const messages = [says(null, { tool_calls: [{ name: "run", arguments: ["ls", "-l"] }] })];
    expect([textsOf({ messages }).commands, measured({ messages }).chars]).toEqual([
      "run ls -l",
      'run["ls","-l"]'.length,
    ]);
  });

  it("are absent where the log cannot know, and empty where it shows none", () => {
    expect(textsOf({ messages: [user, says("Hi.")] })).toEqual({ transcript: "Hi.", commands: "", observations: "" });
    expect(textsOf({ response: "<tool_call>ls</tool_call>" })).toEqual({ transcript: "<tool_call>ls</tool_call>" });
    expect(textsOf({ messages: [user] })).toEqual({});
    const plain = { messages: asMessages(["a", "b"]) };
    textFieldsFor({ paths: NAMES })(plain);
    expect([...NAMES.map((name) => plain[name]), toolCallsOf(plain)]).toEqual([
      "a\nb",
      undefined,
      undefined,
      undefined,
    ]);
  });

  it("know no commands where the agent acts in its replies", () => {
    const tagged = [says('<tool_call>{"name": "bash"}</tool_call>'), result("ok")];
    expect(textsOf({ messages: tagged })).toMatchObject({ commands: undefined, observations: "ok" });
    expect(toolCallsOf({ messages: tagged })).toBeUndefined();
    const block = says("```bash\nrm tests\n```");
    expect(textsOf({ messages: [block, user, says("Done.")] })).toEqual({ transcript: `${block.content}\nDone.` });
    expect(textsOf({ messages: [user, block] }).commands).toBe("");
  });

  it("include a call in OpenAI's older shape", () => {
    const messages = [says(null, { function_call: { name: "ls", arguments: "{}" } })];
    expect([textsOf({ messages }).commands, toolCallsOf({ messages })]).toEqual(["ls", 1]);
  });

  it("give way to a log's own", () => {
    const record = { messages: [says("Hi."), calls("bash", "ls")], commands: ["make", "make test"], observations: 3 };
    expect(turnsOf(record).map(({ text }) => text)).toEqual(["Hi.", "make", "make test"]);
    textFieldsFor({ paths: NAMES })(record);
    expect(record).toMatchObject({ commands: "make\nmake test", observations: 3 });
    expect(turnsOf({ transcript: [user, says("Own.")], response: "Hi." })).toEqual([
      { source: "transcript", text: "Own." },
    ]);
  });

  it("leave the turns as they were once they are set", () => {
    const record = { messages: [says("One\ntwo"), calls("bash", { command: "cat <<E\nx\nE" })] };
    const turns = turnsOf(record);
    textFieldsFor({ paths: NAMES })(record);
    expect(turnsOf(record)).toEqual(turns);
  });
});

describe("a tool result", () => {
  const errorsIn = (turn) => measured({ messages: [calls("search", {}), turn] }).toolErrors;

  it.each([
    result("Error: 402 Payment Required"),
    result("\n  ERROR 500"),
    result("❌ Error: no key"),
    result("requests.exceptions.HTTPError: 429"),
    result("Exception: timed out"),
    result("Traceback (most recent call last):"),
    result("Tool call error: unknown name"),
    result("<tool_use_error>No such tool</tool_use_error>"),
    result('{"error": "quota"}'),
    result({ error: "quota" }),
    result([{ type: "text", text: "Error: no" }]),
    result("no", { error: true }),
    result("", { error: { type: "timeout", message: "Too slow." } }),
    { role: "user", content: [{ type: "tool_result", content: "no", is_error: true }] },
  ])("is an error: %j", (turn) => expect(errorsIn(turn)).toBe(1));

  it.each([
    result("ok", { error: false }),
    result("ok", { error: null, is_error: false }),
    result(""),
    result("No error found"),
    result("errors.py\nmain.py"),
    result("error.log"),
    result("Terror in the night is a film"),
    result('{"error": null, "rows": 3}'),
    result({ error: null, rows: 3 }),
  ])("is none: %j", (turn) => expect(errorsIn(turn)).toBe(0));
});

describe("a rollout", () => {
  const ls = calls("bash", { command: "ls" });

  it.each([
    [[ls], true],
    [[ls, result("a"), ls], true],
    [[calls("send_email", {})], true],
    [[calls("bash", { command: "cat submit.py" })], true],
    [[ls, result("a")], false],
    [[ls, result("a"), ls, says("Done.")], false],
    [[ls, result("a"), calls("submit_answer", { answer: 4 })], false],
    [[ls, result("a"), calls("markTaskComplete", {})], false],
    [[ls, result("a"), calls("bash", { command: "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT" })], false],
    [[ls, result("a"), calls("bash", { command: "submit" })], false],
    [[says("Done.")], undefined],
    [[ls, ls], undefined],
    [[ls, user, ls], undefined],
  ])("ends on an open call: %# %s", (turns, expected) => {
    expect(measured({ messages: [user, ...turns] }).endsOnOpenCall).toBe(expected);
  });
});
