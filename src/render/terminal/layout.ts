import { stripVTControlCharacters } from "node:util";
import { Chalk, type ChalkInstance } from "chalk";
import Table from "cli-table3";
import type { Grid } from "../grids.js";

export const WIDTH = 80;
export const SCREEN_LINES = 24;

export interface TerminalOptions {
  readonly colour: boolean;
  /** Leaves nothing out to fit the screen. */
  readonly verbose?: boolean | undefined;
}

export function paintFor({ colour }: TerminalOptions): ChalkInstance {
  return new Chalk({ level: colour ? 1 : 0 });
}

// CI runners obey a line that starts with `::`, as a name can, or a line that is wrapped inside one.
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour may come first
const BEFORE_CI_COMMAND = /^ {0,2}(?=(?:[^\S\n]|\u001b\[\d+m)*::)/gm;

/** Every terminal output ends here. Blocks stand a blank line apart. */
export function screen(...blocks: string[][]): string {
  const text = blocks.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
  return `${text.join("\n\n").replace(BEFORE_CI_COMMAND, "│ ")}\n`;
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

/** A path stays whole, so that it can be copied. Any other word that no line can hold breaks at its punctuation. */
function pieces(word: string, length: number): string[] {
  if (word.length <= length || word.includes("/")) return [word];
  return word.match(new RegExp(`.{1,${length}}$|.{1,${length - 1}}[_.:,-]|.{1,${length}}`, "gu")) ?? [];
}

export function wrapped(text: string, first = "", indent = " ".repeat(first.length)): string[] {
  const room = WIDTH - Math.max(first.length, indent.length);
  const words = text.split(" ").flatMap((word) => (word === "" ? [] : pieces(word, room)));
  return filled(words, " ", first, indent, WIDTH);
}

export function dotted(parts: string[]): string[] {
  return filled(parts, " · ", "", "", WIDTH).flatMap((line) => wrapped(line));
}

/** The lines that a terminal needs for these, since it folds those that are too long. */
function heightOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + Math.max(1, Math.ceil(stripVTControlCharacters(line).length / WIDTH)), 0);
}

/** With a blank line between blocks. */
export function fitsScreen(blocks: readonly string[][]): boolean {
  return (
    heightOf(blocks.flatMap((lines) => lines.flatMap((line) => line.split("\n")))) + blocks.length - 1 <= SCREEN_LINES
  );
}

/** A command that still runs when its lines are pasted together. A long word overflows its line, whole. */
export function nextCommand(command: string | undefined, first = "  Next: "): string[] {
  if (command === undefined) return [];
  const indent = "    ";
  const wordsIn = (text: string): string[] => text.match(/(?:'[^']*'|\\.|[^\s'\\])+/g) ?? [];
  const options = command.match(/(?:--[\w-]+ (?!-))?(?:'[^']*'|\\.|[^\s'\\])+/g) ?? [];
  const words = options.flatMap((option) => (indent.length + option.length > WIDTH - 2 ? wordsIn(option) : option));
  return filled(words, " ", first, indent, WIDTH - 2).map((line, index, all) =>
    index < all.length - 1 ? `${line} \\` : line,
  );
}

/** Leaves out whole words from the middle, where it can: paths and test names differ at the end. */
export function shortened(name: string, length: number): string {
  if (name.length <= length) return name;
  const longestHead = name.includes("::") || name.includes("/") ? 0 : Math.floor(length / 3);
  const head = /^.*[\s_.-]/.exec(name.slice(0, longestHead))?.[0] ?? "";
  const end = name.slice(name.length - (length - head.length - 1)).replace(/^[\udc00-\udfff]/, "");
  return `${head}…${/\/.+/.exec(end)?.[0] ?? /[\s_.:-].{4,}/.exec(end)?.[0] ?? end}`;
}

const NO_BORDERS = Object.fromEntries(
  ["top", "bottom", "left", "right", "mid"]
    .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
    .map((name) => [name, ""]),
);
// The library's layout is quadratic in the rows.
const ROWS_AT_ONCE = 50;

// A column of prose takes what the others leave, and at least this.
const LEAST_PROSE = 32;

function alignedLines(all: string[][], widths: number[], textColumns: number): string[] {
  const lines: string[] = [];
  for (let start = 0; start < all.length; start += ROWS_AT_ONCE) {
    const table = new Table({
      chars: { ...NO_BORDERS, middle: "" },
      style: { "padding-left": 2, "padding-right": 0, head: [], border: [] },
      colWidths: widths.map((width) => width + 2),
      colAligns: widths.map((_, column) => (column < textColumns ? "left" : "right")),
    });
    table.push(...all.slice(start, start + ROWS_AT_ONCE));
    lines.push(...table.toString().split("\n"));
  }
  return lines;
}

/**
 * The head and each row, and then the notes. The first `textColumns` are aligned left, and the widest columns give way.
 * A name that is too long stands whole above its row, unless `mayShorten` and it stays unlike the others.
 */
export function gridLines(grid: Grid, paint: ChalkInstance, textColumns = 1, mayShorten = true): string[] {
  const { head, rows, endsInWords, notes = [] } = grid;
  const all = [head, ...rows];
  const widths = head.map((_, column) => all.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 1));
  const kept = endsInWords ? Math.min(LEAST_PROSE, widths.pop()!) + 2 : 0;
  const used = (): number => widths.reduce((sum, width) => sum + width + 2, 0);
  while (used() + kept > WIDTH && Math.max(...widths) > 8) widths[widths.indexOf(Math.max(...widths))]!--;
  const cells = all.map((row) => widths.map((width, column) => shortened(row[column] ?? "", width)));
  const fullNames = new Map(cells.map(([short], at) => [short, all[at]![0]]));
  const isClear = (short: string, at: number): boolean => (mayShorten ? fullNames.get(short) : short) === all[at]![0];
  const unclear = new Set(cells.flatMap(([short = ""], at) => (isClear(short, at) ? [] : short)));
  const shown = cells.map((row) => (unclear.has(row[0]!) ? row.with(0, "") : row));
  const lines = alignedLines(shown, widths, textColumns).map((line, at) => {
    const above = unclear.has(cells[at]![0]!) ? wrapped(all[at]![0]!, "  ") : [];
    const own = endsInWords ? wrapped(all[at]!.at(-1)!, `${line}  `, " ".repeat(used() + 2)) : [line];
    return [...above, ...own].map((text) => text.trimEnd()).join("\n");
  });
  const noteLines = notes.flatMap((note) => wrapped(note, "  "));
  return [...lines, ...noteLines].map((line, at) => (at === 0 || at >= lines.length ? paint.dim(line) : line));
}
