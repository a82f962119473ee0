// These take text as it was logged, and make it inert line by line.
import type { ChalkInstance } from "chalk";
import type { Excerpts } from "../../rollout/excerpt.js";
import { splitAtMarks } from "../examples.js";
import { inertText } from "../inert.js";
import { WIDTH } from "./layout.js";

// Every line of log text has a bar before it, so that none can pass for our own output.
const BAR = "│ ";
const MARKED_BAR = "┃ ";
const LINES_AT_EACH_END = 12;
// No inert text holds these, so they can stand for the ends of a mark while lines are broken.
const [MARK_START, MARK_END] = ["\u0002", "\u0003"];

interface Quoting extends Pick<Excerpts, "marks"> {
  readonly isWhole?: boolean | undefined;
  readonly indent?: string;
}

interface Line {
  readonly text: string;
  readonly isMarked: boolean;
}

function screenLines(text: string, marks: Quoting["marks"], room: number, paint: ChalkInstance): Line[] {
  const inertLines = (part: string): string => part.replaceAll("\t", "    ").split(/\r?\n/).map(inertText).join("\n");
  const parts = splitAtMarks(text, marks).map(inertLines);
  const whole = parts.map((part, at) => (at % 2 === 1 ? MARK_START + part + MARK_END : part)).join("");
  // Breaks at a space where there is one, keeps the indentation of code, and keeps a short mark on one line.
  const screenLine = new RegExp(
    `.{1,${room}}(?: |$)(?<!${MARK_START}[^${MARK_END}]{0,${room}} (?=.))|.{1,${room}}(?: |$)|.{1,${room}}`,
    "gu",
  );
  let isOpen = false;
  return whole
    .replace(/^\n+/, "")
    .trimEnd()
    .split("\n")
    .flatMap((line) => line.match(screenLine) ?? [""])
    .map((line) => {
      const startsOpen = isOpen;
      const pieces = line.split(new RegExp(`[${MARK_START}${MARK_END}]`));
      isOpen = startsOpen !== (pieces.length % 2 === 0);
      const painted = pieces.map((piece, at) => ((at % 2 === 1) !== startsOpen ? paint.inverse(piece) : piece));
      // Two pieces can meet to form what neither holds.
      const shown = paint.level > 0 ? painted.join("") : inertText(pieces.join(""));
      return { text: shown, isMarked: startsOpen || pieces.length > 1 };
    });
}

/** Lines that hold a mark have a heavier bar, and are never left out. */
export function quotedLines(title: string, text: string, paint: ChalkInstance, quoting: Quoting = {}): string[] {
  const { marks, isWhole, indent = "  " } = quoting;
  const lines = screenLines(text, marks, WIDTH - indent.length - BAR.length, paint);
  const isShown = (at: number): boolean =>
    isWhole ||
    lines.length <= 2 * LINES_AT_EACH_END + 1 ||
    Math.min(at, lines.length - 1 - at) < LINES_AT_EACH_END ||
    lines.slice(at - 1, at + 2).some(({ isMarked }) => isMarked);
  const quoted = lines.flatMap(({ text, isMarked }, at) => {
    if (isShown(at)) return (indent + (isMarked ? MARKED_BAR : BAR) + text).trimEnd();
    return isShown(at - 1) ? paint.dim(`${indent}⋮ more with --verbose`) : [];
  });
  return [paint.dim(indent + title), ...quoted];
}

export function excerptLines({ prompt, reply, marks }: Excerpts, paint: ChalkInstance, indent = "      "): string[] {
  const quoting = { indent, isWhole: true };
  return [
    ...(prompt ? quotedLines("prompt", prompt, paint, quoting) : []),
    ...(reply
      ? quotedLines("reply", reply, paint, { ...quoting, marks })
      : reply === ""
        ? [`${indent}reply: blank`]
        : []),
  ];
}

/** The end of a reply on one line, since that is where siblings' answers differ. */
export function replyEnd({ reply }: Excerpts, room: number): string {
  if (!reply) return reply === undefined ? "(not logged)" : "(blank)";
  const characters = [...inertText(reply.replace(/\s+/g, " ").trim())];
  return BAR + (characters.length > room - 2 ? `…${characters.slice(3 - room).join("")}` : characters.join(""));
}
