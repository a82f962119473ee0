import type { Diff } from "../../operations/diff.js";
import { diffFacts, diffFigures, diffGrids, diffHeadline } from "../diff.js";
import { page, ROOM, table, text, titled } from "./blocks.js";

export function diffMarkdown(diff: Diff): string {
  return page([
    `## ${text(diffHeadline(diff))}`,
    text(diffFacts(diff).join(" · ")),
    ...table(diffFigures(diff)),
    ...diffGrids(diff, ROOM.rows, "--format json").flatMap(({ title, grid }) => titled(title, grid)),
  ]);
}
