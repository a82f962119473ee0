import type { Input } from "./input.js";
import { MAX_LINE_BYTES } from "./limits.js";
import { FaultKind, Phase } from "./protocol.js";

/** JSON Lines; values between whitespace, usually one document; or the elements of one top-level array. */
export type Layout = "lines" | "values" | "elements";

interface Line {
  /** The address of its first character that is not blank. */
  readonly start: number;
  readonly end: number;
}

const OPEN_BRACKET = 0x5b;
const OPEN_BRACE = 0x7b;

/** Tells the layout from the first lines, which it leaves in place. `input` starts at something that is not blank. */
export async function sniffLayout(input: Input, namedAsLines: boolean): Promise<Layout> {
  const { start } = input;
  const isArray = input.bytes[start] === OPEN_BRACKET;
  if (start === input.end) return "lines";
  if (isArray && !namedAsLines) return "elements";

  const end = await input.readLine(start);
  if (end === undefined) return isArray ? "elements" : namedAsLines ? "lines" : "values";
  const first = { start, end };
  if (isArray) return (await isArrayAmongLines(input, first)) ? "lines" : "elements";
  if (namedAsLines && !isLoneBrace(input, first)) return "lines";
  return judge(input, first) === "complete" || (await objectsFollow(input, first)) ? "lines" : "values";
}

async function isArrayAmongLines(input: Input, first: Line): Promise<boolean> {
  const verdict = judge(input, first);
  if (verdict === "complete") return (await nextLineStart(input, first)) !== undefined;
  // An unfinished line is also how an indented array begins.
  return verdict === "malformed" || objectsFollow(input, first);
}

/** True of JSON Lines whose first line is damaged, and of no well-formed document. */
async function objectsFollow(input: Input, first: Line): Promise<boolean> {
  let previous = first;
  for (let count = 0; count < 2; count++) {
    const start = await nextLineStart(input, previous);
    if (start === undefined) return count > 0;
    const end = input.bytes[start] === OPEN_BRACE ? await input.readLine(start) : undefined;
    if (end === undefined || judge(input, { start, end }) !== "complete") return false;
    previous = { start, end };
  }
  return true;
}

/** Gives up on a very long run of blanks, which would all have to be held. */
async function nextLineStart(input: Input, previous: Line): Promise<number | undefined> {
  let address = previous.end;
  while (address - previous.end <= MAX_LINE_BYTES) {
    await input.readUpTo(address + 3);
    const next = input.passBlanks(address).address;
    if (next === address) return address < input.end ? address : undefined;
    address = next;
  }
  return undefined;
}

function isLoneBrace(input: Input, line: Line): boolean {
  return input.bytes[line.start] === OPEN_BRACE && input.passBlanks(line.start + 1).address >= line.end;
}

function judge(input: Input, line: Line): "complete" | "unfinished" | "malformed" {
  input.scanner.select(false);
  const fault = input.scanner.scan({ address: line.start, line: 1, phase: Phase.Lines }, line.end, true);
  if (!fault) return "complete";
  const isAtEnd = fault.kind === FaultKind.Syntax && input.passBlanks(fault.address).address >= line.end;
  return isAtEnd ? "unfinished" : "malformed";
}
