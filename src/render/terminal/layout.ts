import { Chalk, type ChalkInstance } from "chalk";
import Table from "cli-table3";
import { clipped } from "../../rollout/wording.js";
import type { Grid } from "../grids.js";

export const WIDTH = 80;

export interface TerminalOptions {
  readonly colour: boolean;
  /** Leaves nothing out to fit the screen. */
  readonly verbose?: boolean | undefined;
}

export function paintFor({ colour }: TerminalOptions): ChalkInstance {
  return new Chalk({ level: colour ? 1 : 0 });
}

export function screen(...blocks: string[][]): string {
  const text = blocks.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
  // Wrapping can bring the `::` inside a check's name to the start of a line, where CI runners obey it.
  return `${text.join("\n\n").replace(/^(\s*)::/gm, "$1:\\:")}\n`;
}

function filled(words: string[], separator: string, first: string, indent: string, width: number): string[] {
  const lines = [first];
  words.forEach((word, index) => {
    const last = lines.at(-1)!;
    if (index > 0 && last.length + separator.length + word.length > width) lines.push(indent + word);
    else lines[lines.length - 1] = last + (index > 0 ? separator : "") + word;
  });
  return lines;
}

function pieces(word: string, length: number): string[] {
  return word.match(new RegExp(`.{1,${length}}`, "gu")) ?? [];
}

export function wrapped(text: string, first = "", indent = " ".repeat(first.length)): string[] {
  const room = WIDTH - Math.max(first.length, indent.length);
  return filled(
    text.split(" ").flatMap((word) => pieces(word, room)),
    " ",
    first,
    indent,
    WIDTH,
  );
}

export function dotted(parts: string[]): string[] {
  return filled(
    parts.map((part) => clipped(part, WIDTH)),
    " · ",
    "",
    "",
    WIDTH,
  );
}

/** A command that still runs when its lines are pasted together. */
export function nextCommand(command: string | undefined, first = "  Next: "): string[] {
  if (command === undefined) return [];
  const words = command.match(/(?:--[\w-]+ (?!-))?(?:'[^']*'|\\.|[^\s'\\])+/g) ?? [];
  const lines = filled(words, " ", first, "    ", WIDTH - 2).map((line, index, all) =>
    index < all.length - 1 ? `${line} \\` : line,
  );
  // A backslash can continue a word too, outside quotes.
  return lines.flatMap((line) =>
    line.length <= WIDTH || line.includes("'")
      ? [line]
      : pieces(line.replace(/ \\$/, " "), WIDTH - 1).map((piece, index, all) =>
          index < all.length - 1 || line.endsWith("\\") ? `${piece}\\` : piece,
        ),
  );
}

/** Keeps both ends of a name: paths and test names differ at the end. */
export function shortened(name: string, length: number): string {
  if (name.length <= length) return name;
  const head = name.includes("::") ? 0 : Math.floor(length / 3);
  return `${clipped(name, head + 1)}${name.slice(name.length - (length - head - 1)).replace(/^[\udc00-\udfff]/, "")}`;
}

const NO_BORDERS = Object.fromEntries(
  ["top", "bottom", "left", "right", "mid"]
    .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
    .map((name) => [name, ""]),
);
// The library's layout is quadratic in the rows.
const ROWS_AT_ONCE = 50;

/** The first `textColumns` are aligned left, and give way if the table is too wide. */
export function gridLines({ head, rows }: Grid, paint: ChalkInstance, textColumns = 1): string[] {
  const all = [head, ...rows];
  const widths = head.map((_, column) => all.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 1));
  const excess = (): number => widths.reduce((sum, width) => sum + width + 2, 0) - WIDTH;
  while (excess() > 0 && Math.max(...widths) > 8) widths[widths.indexOf(Math.max(...widths))]!--;
  const lines: string[] = [];
  for (let start = 0; start < all.length; start += ROWS_AT_ONCE) {
    const table = new Table({
      chars: { ...NO_BORDERS, middle: "" },
      style: { "padding-left": 2, "padding-right": 0, head: [], border: [] },
      colWidths: widths.map((width) => width + 2),
      colAligns: head.map((_, column) => (column < textColumns ? "left" : "right")),
    });
    table.push(
      ...all
        .slice(start, start + ROWS_AT_ONCE)
        .map((row) => row.map((cell, column) => shortened(cell, widths[column]!))),
    );
    lines.push(
      ...table
        .toString()
        .split("\n")
        .map((line) => line.trimEnd()),
    );
  }
  return lines.map((line, index) => (index === 0 ? paint.dim(line) : line));
}
