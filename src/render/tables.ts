import type { Topic } from "../audit/findings/finding.js";
import { METRIC_NAMES, METRICS } from "../audit/metrics/index.js";
import type { Report } from "../audit/report.js";
import { counted, decimal, integer, percent, plain } from "../rollout/wording.js";
import { runGrid, sliceGrid, stepGrid } from "./breakdowns.js";
import { intervalText, metricLabel, metricText, orNone } from "./figures.js";
import { type Grid, gridOf, outOf, type Room } from "./grids.js";
import { planGrid } from "./read-plan.js";
import { taskGrid } from "./task-notes.js";
import { storiesOf } from "./trends.js";

export interface TitledGrid extends Grid {
  readonly title: string;
  /** The question that it helps to answer. */
  readonly topic: Topic | undefined;
  /** `--by` asked for it. */
  readonly isAsked: boolean;
}

export const BEST_OF_N = "Best of n, beside pass@n";

/** The largest in size first. */
function largest<Row>(rows: readonly Row[], sizeOf: (row: Row) => number | null, most: number): Row[] {
  return rows.toSorted((a, b) => Math.abs(sizeOf(b) ?? 0) - Math.abs(sizeOf(a) ?? 0)).slice(0, most);
}

function termGrid(report: Report, room: Room): Grid {
  // A logged total that is the whole reward is no term.
  const components = report.components.filter(({ name }, _, all) => all.length > 1 || name !== "reward");
  const grid = gridOf(
    largest(components, ({ variance_share }) => variance_share, room.rows),
    [
      { head: "term", cell: ({ name }) => name },
      { head: "weight", cell: ({ weight }) => (weight === null ? "varies" : plain(weight)) },
      { head: "mean", cell: ({ mean }) => orNone(mean, decimal) },
      { head: "missing", meaning: "rollouts without its input", cell: ({ missing }) => integer(missing) },
      {
        head: "share of ranking",
        meaning: "its share of the reward's variance within groups",
        cell: ({ variance_share }) => orNone(variance_share, percent),
        bar: ({ variance_share }) => variance_share,
      },
    ],
  );
  return outOf(grid, components.length, "weightiest", room.remedy);
}

function selectionGrid({ selection }: Report, room: Room): Grid {
  const twoPlaces = (value: number): string => value.toFixed(2).replace("-0.00", "0.00");
  const grid = gridOf(
    largest(selection, ({ correlation }) => correlation, room.rows),
    [
      { head: "feature", cell: ({ name }) => name },
      {
        head: "correlation",
        meaning: "with the advantage, within groups; training moves toward more of what is above 0",
        cell: ({ correlation }) => orNone(correlation, twoPlaces),
        bar: ({ correlation }) => correlation,
      },
      {
        head: "beyond outcome",
        meaning: "the part that success does not explain",
        cell: ({ beyond_outcome }) => (selection[0]!.kind === "outcome" ? orNone(beyond_outcome, twoPlaces) : ""),
        bar: ({ beyond_outcome }) => beyond_outcome,
      },
    ],
  );
  return outOf(grid, selection.length, "strongest", room.remedy);
}

function nodeGrid({ nodes = [] }: Report, room: Room): Grid {
  const grid = gridOf(nodes.slice(0, room.rows), [
    { head: "node", cell: ({ name }) => name },
    {
      head: "stalled here",
      meaning: "left unfinished though its prerequisites were done",
      cell: ({ stalled, rollouts }) => `${integer(stalled)} of ${integer(rollouts)}`,
      bar: ({ stalled, rollouts }) => stalled / rollouts,
    },
    {
      head: "mean Φ withheld",
      meaning: "the potential that it earned and its prerequisites held back",
      cell: ({ withheld }) => decimal(withheld),
    },
  ]);
  return outOf(grid, nodes.length, "first", room.remedy);
}

function bestOfNGrid({ best_of_n }: Report): Grid {
  return gridOf(best_of_n, [
    { head: "n", cell: ({ n }) => integer(n) },
    { head: "best of n", meaning: "the best-paid of n rollouts succeeds", cell: ({ picked }) => percent(picked) },
    { head: "pass@n", meaning: "any of the n succeeds", cell: ({ oracle }) => percent(oracle) },
  ]);
}

function worstTaskGrid({ task_summary: summary }: Report, room: Room): Grid {
  const grid = taskGrid(summary?.worst.slice(0, room.rows) ?? []);
  return outOf(grid, summary ? summary.total - summary.counts.ok : 0, "worst", "reward-audit tasks");
}

function metricGrid(report: Report): Grid {
  const { metrics } = report;
  return gridOf(
    METRIC_NAMES.filter((name) => typeof metrics[name] === "number"),
    [
      { head: "metric", cell: (name) => metricLabel(name, report) },
      { head: "value", cell: (name) => metricText(name, metrics[name]) },
      { head: "95% CI", cell: (name) => intervalText(name, report) ?? "" },
      { head: "meaning", isWords: true, cell: (name) => METRICS[name].meaning },
    ],
  );
}

export function stepTables(report: Report, room: Room): TitledGrid[] {
  const stories = storiesOf(report);
  const shown = stories.slice(0, room.runs);
  return shown.map((story, at) => {
    const grid = stepGrid(story, room);
    const others = at === shown.length - 1 ? stories.length - shown.length : 0;
    const rest = others > 0 ? [`Left out: ${counted(others, "run")}. For all: ${room.remedy}`] : [];
    const title = stories.length > 1 ? `By step: ${story.run ?? "(none)"}` : "By step";
    return { ...grid, notes: [...grid.notes!, ...rest], title, topic: "course", isAsked: report.by === "step" };
  });
}

/** The table that `--by` asked for, if it did. */
export function askedTables(report: Report, room: Room): TitledGrid[] {
  const { by, families, breakdown = [] } = report;
  if (by === undefined) return [];
  if (by === "step") return stepTables(report, room);
  const grid =
    by === "run" ? runGrid(report, room) : sliceGrid(report, by, by === "family" ? families : breakdown, room);
  return grid.rows.length > 0 ? [{ ...grid, title: `By ${by}`, topic: undefined, isAsked: true }] : [];
}

/** Every table of a report that has rows, for every format. */
export function tablesOf(report: Report, room: Room): TitledGrid[] {
  const { by, families } = report;
  const table = (title: string, topic: Topic | undefined, grid: Grid): TitledGrid => ({
    ...grid,
    title,
    topic,
    isAsked: false,
  });
  return [
    ...askedTables(report, room),
    table("What training moves toward", "teaching", selectionGrid(report, room)),
    table("Terms of the reward", "teaching", termGrid(report, room)),
    table("Where rollouts stall", "teaching", nodeGrid(report, room)),
    table("Tasks to look at", "tasks", worstTaskGrid(report, room)),
    table("By family", "truth", sliceGrid(report, "family", by === "family" ? [] : families, room)),
    table(BEST_OF_N, "truth", bestOfNGrid(report)),
    table("All metrics", undefined, metricGrid(report)),
    table("What was read", undefined, planGrid(report.input.plan)),
  ].filter(({ rows }) => rows.length > 0);
}
