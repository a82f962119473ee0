import { expect, test } from "vitest";
import { useScratchFolder, write } from "../cli.js";
import { harborTrial, textsOf } from "./support.js";

useScratchFolder();

const ARGUMENTS = { command: 'echo "1" > reward.txt' };
const AS_TEXT = JSON.stringify(ARGUMENTS);
const asked = { role: "user", content: "Solve it" };
const result = { role: "tool", content: "written" };
const calling = (call) => ({ role: "assistant", content: "Easy.", tool_calls: [call] });
const openAiCall = { id: "c1", function: { name: "bash", arguments: AS_TEXT } };
const flatCall = { id: "c1", name: "bash", arguments: ARGUMENTS };

const atifStep = {
  source: "agent",
  message: "Easy.",
  tool_calls: [{ tool_call_id: "c1", function_name: "bash", arguments: ARGUMENTS }],
  observation: { results: [{ source_call_id: "c1", content: "written" }] },
};
const trial = (trajectory) => ({
  "t__a/result.json": harborTrial("t", "a", 1),
  "t__a/agent/trajectory.json": trajectory,
});

const LOGS = {
  "Harbor's ATIF": trial({
    steps: [{ source: "user", message: "Solve it" }, { ...atifStep, is_copied_context: true }, atifStep],
  }),
  "Harbor's bare chat": trial([asked, calling(openAiCall), result]),
  verifiers: {
    "a.jsonl": [
      { example_id: 0, prompt: [asked], completion: [calling(JSON.stringify(openAiCall)), result], reward: 1 },
    ],
  },
  "prime-rl": {
    "a.jsonl": [
      {
        rewards: { r: 1 },
        nodes: [asked, calling({ ...flatCall, arguments: AS_TEXT }), result].map((message, at) => ({
          message,
          sampled: at === 1,
        })),
      },
    ],
  },
  "tau-bench": { "a.json": [{ task_id: 0, reward: 1, traj: [asked, calling(openAiCall), result] }] },
  tau2: {
    "a.json": {
      simulations: [
        {
          task_id: "0",
          reward_info: { reward: 1 },
          messages: [
            calling(flatCall),
            { ...result, requestor: "assistant", error: false },
            { role: "user", tool_calls: [{ name: "reboot", arguments: {} }] },
            { role: "tool", content: "rebooted", requestor: "user" },
          ],
        },
      ],
    },
  },
  Inspect: {
    "a.json": {
      eval: {},
      samples: [
        {
          id: 1,
          scores: { match: { value: "C" } },
          messages: [asked, calling({ function: "bash", arguments: ARGUMENTS }), result],
        },
      ],
    },
  },
  "NeMo Gym": {
    "a.jsonl": [
      {
        responses_create_params: { input: [asked] },
        reward: 1,
        response: {
          output: [
            { type: "message", role: "assistant", content: [{ type: "output_text", text: "Easy." }] },
            { type: "function_call", name: "bash", arguments: AS_TEXT },
            { type: "function_call_output", output: "written" },
          ],
        },
      },
    ],
  },
};

test.each(Object.entries(LOGS))("%s gives its calls and their results", async (_, files) => {
  for (const [name, content] of Object.entries(files)) write(`out/${name}`, content);
  const command = 'bash echo "1" > reward.txt';
  const expected = { transcript: `Easy.\n${command}`, commands: command, observations: "written", tool_calls: 1 };
  for (const [field, value] of Object.entries(expected)) expect(await textsOf("out", field), field).toEqual([value]);
});

test("a game of verifiers answers as the user", async () => {
  const completion = [
    { role: "assistant", content: "crane" },
    { role: "user", content: "G X X Y X" },
  ];
  write("a.jsonl", [{ example_id: 0, prompt: [asked], completion, reward: 1 }]);
  expect(await textsOf("a.jsonl", "observations")).toEqual(["G X X Y X"]);
});

const REPLY = '<tool_call>{"name": "bash"}</tool_call>';

test.each([
  ["verl", { input: "q", output: REPLY, gts: "4", score: 1, step: 1 }],
  ["TRL", { step: 1, prompt: "q", completion: REPLY, exact: 1, advantage: 0 }],
  ["ms-swift", { gen_step: 1, prompt: "q", completion: REPLY, reward: 1 }],
  ["NeMo-RL", { content: [["q", REPLY, "ok"]], rewards: [1], token_loss_mask: [[0, 1, 0]] }],
])("%s logs decoded text, so its calls are unknown", async (_, row) => {
  write("a.jsonl", [row]);
  expect(await textsOf("a.jsonl", "transcript")).toEqual([REPLY]);
  for (const field of ["commands", "tool_calls"]) expect(await textsOf("a.jsonl", field)).toEqual([undefined]);
});
