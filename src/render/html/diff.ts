import type { Diff } from "../../operations/diff.js";
import { behavioursTitle, diffFacts, diffFigures, diffGrids, diffHeadline } from "../diff.js";
import { ON_PAGE } from "../grids.js";
import { behaviourCards } from "./behaviours.js";
import { facts, section } from "./blocks.js";
import { page } from "./page.js";
import { tableCard } from "./table.js";

export function diffHtml(diff: Diff): string {
  const below = facts({ Read: diffFacts(diff) });
  return page({ tone: "plain", label: "Two logs compared", headline: diffHeadline(diff), below }, [
    tableCard("From old to new, as the mean over tasks", diffFigures(diff)),
    Boolean(diff.behaviours?.length) && section(behavioursTitle(diff), behaviourCards(diff.behaviours!)),
    diffGrids(diff, ON_PAGE.rows, "--format json").map(({ title, grid }) => tableCard(title, grid)),
  ]);
}
