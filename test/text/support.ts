import fc from "fast-check";
import { expect } from "vitest";
import { parseJson } from "../../src/read/json/parse.js";
import { Phase, Region } from "../../src/read/json/protocol.js";
import { Scanner } from "../../src/read/json/scanner.js";
import { generatedTextOf, selectMessages, selectReply } from "../../src/read/transcript.js";
import { fields } from "../../src/rollout/selection.js";

export function selectionFor(...paths) {
  const needs = { paths, checkNames: false, everything: false };
  return fields({ messages: selectMessages(needs), response: selectReply(needs), answer: true });
}

/** As an audit measures a JSON record: while its text is still in the scanner, and from a side file. */
export function scanned(json, paths = ["chars"]) {
  const selection = selectionFor(...paths);
  const expected = generatedTextOf(parseJson(Buffer.from(json), selection));
  const scanner = Scanner.acquire();
  const bytes = Buffer.from(json);
  const end = Region.Input + bytes.length;
  scanner.reserve(end);
  scanner.memory.bytes.set(bytes, Region.Input);
  scanner.endInputAt(end);
  scanner.select(selection);
  scanner.scan({ address: Region.Input, line: 1, phase: Phase.Document }, end, true);
  scanner.tape.line();
  expect(generatedTextOf(scanner.tape.value())).toEqual(expected);
  scanner.release();
  return expected;
}

const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** One record as JavaScript and Python write it, and with upper-case digits and escaped slashes and letters. */
export function spellingsOf(record) {
  const plain = JSON.stringify(record);
  const ascii = plain.replace(/[\u007f-\uffff]/g, escapeUnit);
  const unusual = ascii.replace(/\\u(....)|\\.|[/#<{x](?!")/g, (found, digits) => {
    if (digits) return `\\u${digits.toUpperCase()}`;
    return found === "/" ? "\\/" : "#<x".includes(found) ? escapeUnit(found) : found;
  });
  return [plain, ascii, unusual, JSON.stringify(record, null, 2)];
}

/** Measures a record from objects, as Parquet gives them, after checking that every way through JSON agrees. */
export function measured(record) {
  const expected = generatedTextOf(record);
  for (const json of spellingsOf(record)) {
    for (const paths of [["chars"], ["chars", "response"], ["chars", "messages"]]) {
      expect(scanned(json, paths)).toEqual(expected);
    }
  }
  return expected;
}

const SPACES = [..." \t\n\v\f\r\u00a0\u1680\u2000\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"];
const OTHERS = [...'"\\/\b\0\x1f\x7f\x85\u07ff\u0800\u180e\u200b\uffffé漢😀\u{10ffff}u[4', "\\u0041", "\\n"];
const MARKS = ["\\boxed{", "\\boxed", "{", "}", "}", "<answer>", "</answer>", "####", "#", "42", " ", "\n"];

const textsOf = (pieces) => fc.array(pieces, { maxLength: 24, size: "max" }).map((parts) => parts.join(""));
const filler = fc.nat(70).map((length) => "x".repeat(length));

export const texts = fc.oneof(
  textsOf(fc.oneof(fc.constantFrom(...SPACES), fc.constantFrom(...OTHERS), filler)),
  textsOf(fc.constantFrom(...SPACES)),
  fc.string({ unit: "binary" }),
);

export const replies = textsOf(
  fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...MARKS) }, fc.constantFrom(...SPACES, ...OTHERS), filler),
);

/** The rule for a box or a tag as the manual words it, with no regard for speed. */
export function finalAnswerOf(reply) {
  for (const { index } of [...reply.matchAll(/\\boxed\{/g)].reverse()) {
    const rest = reply.slice(index + 7);
    for (const { index: end } of rest.matchAll(/\}/g)) {
      const inside = rest.slice(0, end);
      if (inside.split("{").length === inside.split("}").length) return inside.trim();
    }
  }
  return /^.*<answer>(.*?)<\/answer>/s.exec(reply)?.[1].trim();
}
