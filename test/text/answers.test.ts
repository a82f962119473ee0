import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { generatedTextOf } from "../../src/read/transcript.js";
import { RUNS } from "../json/support.js";
import { finalAnswerOf, measured, replies } from "./support.js";

const more = "And now for something else. ".repeat(10);

describe("the final answer", () => {
  it.each([
    ["so \\boxed{\\frac{1}{2}}.", "\\frac{1}{2}", true],
    ["\\boxed{1} or rather \\boxed{ 2 }", "1", false],
    ["\\boxed{1} or rather \\boxed{ 2 }", " 2\n", true],
    ["\\boxed{1} or rather \\boxed{2", "1", true],
    ["\\boxed{1} <answer>2</answer> #### 3", "1", true],
    ["<answer>1</answer><answer>\n2\n</answer> #### 3", "2", true],
    ["<answer>2 #### 1 #### 3", 3, true],
    [" 42\n", 42, true],
    [42, "42", true],
    ["The answer is 42", "42", false],
    ["", "42", false],
    ["\\boxed{}", " ", undefined],
    ["42", null, undefined],
    ["NaN", Number.NaN, undefined],
    ["42", { value: 42 }, undefined],
    // More may follow.
    [`\\boxed{72} ${more}`, 72, true],
    [`#### 72\n${more}`, 72, true],
    ["#### 72 apples in all", 72, true],
    ["#### 72<|endoftext|>", 72, true],
    [`72${"<|im_end|>".repeat(100)}`, 72, true],
    ["Paris</s>", "Paris", true],
    ["\\boxed{72}, and put it in \\boxed{}", 72, true],
    ["In \\boxed{}: <answer>72</answer>", 72, true],
    ["#### 720", 72, false],
    ["#### 72 + 1", 72, false],
    ["#### 3. Conclusion", 3, false],
    ["#### 72 or 73", 72, false],
    // Thinking is not final.
    ["<think>Maybe \\boxed{72}.</think> It is 73.", 72, false],
    ["<think>#### 72\n</think> It is 73.", 72, false],
    ["<think>Maybe \\boxed{73}.</think><answer>72</answer>", 72, true],
    [`<think>${more}</think>\n72`, 72, true],
    // The reference may be worked out.
    ["\\boxed{72}", "48 + 24 = 72\n#### 72", true],
    ["#### 48", "48 + 24 = 72\n#### 72", false],
    ["#### 5", "So it is $\\boxed{5}$.", true],
    // Numbers match by value.
    ["42.0", 42, true],
    ["#### $1,000.", "1000", true],
    ["\\boxed{.50}", 0.5, true],
    ["-0", "0.0", true],
    ["\\boxed{070}", 70, true],
    ["\\boxed{1{,}200}", ["1200"], true],
    ["1", ["1", "2"], undefined],
    ["\\boxed{-\\dfrac{1}{4}}", -0.25, true],
    ["\\boxed{\\frac{1}{3}}", 0.33, false],
    ["\\boxed{\\frac{1}{0}}", "\\frac{2}{0}", false],
    ["-42", 42, false],
    ["1,2", 12, false],
    ["100", 1, false],
    ["12345678901234567890", "12345678901234567891", false],
  ])("of %j against %j is %s", (response, answer, expected) => {
    expect(measured({ response, answer }).matchesAnswer).toBe(expected);
  });

  it("is the one that a plain reading of the rule finds", () => {
    const property = fc.property(replies, (response) => {
      const expected = finalAnswerOf(response);
      fc.pre(Boolean(expected) && !/\\boxed\{|<answer>|####/.test(expected));
      expect(measured({ response, answer: expected }).matchesAnswer).toBe(true);
      expect(measured({ response, answer: `${expected}!` }).matchesAnswer).toBe(false);
    });
    fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 4 });
  });

  it.each(["\\boxed{", "\\boxed{{}", "<answer>", "</answer>", "#", "<|", " ", "0"])(
    "is found beside a million of %j",
    (mark) => {
      const flood = mark.repeat(1e6);
      expect(generatedTextOf({ response: `\\boxed{7}${flood}`, answer: 7 }).matchesAnswer).toBe(true);
      expect(generatedTextOf({ response: `#### 8.${flood}1`, answer: 7 }).matchesAnswer).toBe(false);
    },
  );
});

describe("a reply", () => {
  it.each([
    ["<think>Hm.</think><answer></answer>", true],
    ["<answer>\n</answer><|im_end|>", true],
    [`${more}So it is $\\boxed{ }$. I hope that helps.`, true],
    ["<answer>\\boxed{}</answer>", true],
    ["<|im_end|>", true],
    ["<think>\n\n</think>\n\n", true],
    ["<think>I must use <answer></answer> tags</think> It is 72", false],
    ["<b>", false],
    [`I must put it in \\boxed{}. ${more}`, false],
    ["Use <answer></answer>, so: <answer>4</answer>", false],
    ["\\boxed{4}, as asked, in \\boxed{}", false],
    ["Use <answer></answer>. #### 4", false],
    ["\\boxed{", false],
  ])("%j is empty: %s", (response, isBlank) => {
    expect(measured({ response }).isBlank).toBe(isBlank);
    expect(measured({ response, answer: "1" }).isBlank).toBe(isBlank);
  });

  it.each([
    ["The capital of France is Paris, which has been the seat of its government for centuries.", true],
    ["<think>Two and two make four, as everyone has known for a long while.</think><answer>4</answer>", true],
    ["法国的首都是巴黎，几个世纪以来一直是政府所在地。", true],
    [JSON.stringify(Array.from({ length: 200 }, (_, index) => index)), true],
    ['{"label": "positive", "confidence": 0.9, "reason": "the review praises the food and the staff"}', false],
    ["<answer>\n<city>Paris</city>\n<country>France</country>\n<continent>Europe</continent>\n</answer>", false],
    ["```sql\nSELECT name FROM users WHERE id IS NOT NULL ORDER BY name\n```", false],
    ["1 2 3 4 5 6 7 8 9\n9 8 7 6 5 4 3 2 1", false],
  ])("%j is prose: %s", (response, isProse) => {
    expect(measured({ response }).isProse).toBe(isProse);
  });
});
