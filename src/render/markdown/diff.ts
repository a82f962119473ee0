import type { Diff } from "../../operations/diff.js";
import { behavioursTitle, diffFacts, diffFigures, diffGrids, diffHeadline } from "../diff.js";
import { behaviourBlocks } from "./behaviours.js";
import { page, ROOM, table, text, titled } from "./blocks.js";

export function diffMarkdown(diff: Diff): string {
  return page([
    `## ${text(diffHeadline(diff))}`,
    text(diffFacts(diff).join(" · ")),
    ...table(diffFigures(diff)),
    ...(diff.behaviours?.length ? [`### ${behavioursTitle(diff)}`, ...behaviourBlocks(diff.behaviours)] : []),
    ...diffGrids(diff, ROOM.rows, "--format json").flatMap(({ title, grid }) => titled(title, grid)),
  ]);
}
