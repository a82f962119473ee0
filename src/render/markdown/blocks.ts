// A document is a list of blocks, which stand a blank line apart. Each function escapes the text that it is given.
import { splitAtMarks } from "../examples.js";
import { type Grid, ON_PAGE, type Room } from "../grids.js";
import { inertCommand, inertMarkup, visibleLines, visibleText } from "../inert.js";

// GitHub drops a step summary of over 1 MiB.
export const ROOM: Room = { ...ON_PAGE, rows: 200 };

function withEntities(raw: string): string {
  return raw.replace(/[&<>]/g, (character) => `&${{ "&": "amp", "<": "lt", ">": "gt" }[character]};`);
}

export function text(raw: string): string {
  return withEntities(
    visibleText(raw).replace(/[\\`*[\]|~$@]|(?<![a-z0-9])_|_(?![a-z0-9])|:(?=\/\/)|(?<=www)\.|^[#+=-]/gi, "\\$&"),
  );
}

/** Advice sets names and commands in backticks. Only plain words stay code, since a name may come from the log. */
export function prose(raw: string): string {
  const parts = raw.split(/(?<= )`([a-z-][\w -]*)`(?=[ .,;:)]|$)/i);
  return parts.map((part, at) => (at % 2 === 1 ? `\`${part}\`` : text(part))).join("");
}

export function table({ head, rows, endsInWords, notes = [] }: Grid): string[] {
  const line = (cells: string[]): string => `| ${cells.map(text).join(" | ")} |`;
  const isLeft = (column: number): boolean => column === 0 || (endsInWords === true && column === head.length - 1);
  const alignment = `|${head.map((_, column) => (isLeft(column) ? " :-- " : " --: ")).join("|")}|`;
  const lines = [line(head), alignment, ...rows.map(line)];
  return [...(rows.length > 0 ? [lines.join("\n")] : []), ...notes.map(prose)];
}

/** Nothing, if the table has no rows. */
export function titled(title: string, grid: Grid): string[] {
  return grid.rows.length > 0 ? [`### ${text(title)}`, ...table(grid)] : [];
}

/** An indented block, which nothing inside it can close. */
export function command(next: string | undefined): string[] {
  return next === undefined ? [] : ["Next:", `    ${inertCommand(next)}`];
}

/** Log text with its line breaks, and its marks in bold. Markdown reads nothing inside `pre`. */
export function quoted(raw: string, marks?: readonly string[]): string {
  // A viewer that allows no HTML would still make a link or an image.
  const inertPart = (part: string): string => withEntities(visibleLines(part)).replace(/\](?=[(:])/g, "&#93;");
  const parts = splitAtMarks(raw, marks).map(inertPart);
  return `<pre>\n${parts.map((part, at) => (at % 2 === 1 ? `<b>${part}</b>` : part)).join("")}</pre>`;
}

export function folded(summary: string, blocks: string[]): string[] {
  return [`<details><summary>${withEntities(visibleText(summary))}</summary>`, ...blocks, "</details>"];
}

export function page(blocks: string[]): string {
  return inertMarkup(`${blocks.join("\n\n")}\n`);
}
