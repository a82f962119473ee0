import type { ChalkInstance } from "chalk";
import type { ExplainedGroup, Explanation } from "../../audit/investigate/explain.js";
import type { RolloutDetail } from "../../audit/report.js";
import { positionOf } from "../../rollout/ids.js";
import { counted, decimal, integer } from "../../rollout/wording.js";
import { outcomeName } from "../examples.js";
import { orNone } from "../figures.js";
import { gridOf, outOf } from "../grids.js";
import { inert, inertText } from "../inert.js";
import { replyEnd } from "./excerpts.js";
import { rolloutBlocks } from "./explain-rollout.js";
import { gridLines, paintFor, screen, type TerminalOptions, WIDTH, wrapped } from "./layout.js";

type Where = NonNullable<Explanation["where"]>;

const GROUPS_SHOWN = 3;
const OTHERS_SHOWN = 10;
const CHECKS_SHOWN = 15;
const STATUS_SIGNS = { passed: "✓", failed: "✗", other: "?", skipped: "s" };

function letterOf(index: number): string {
  return String.fromCharCode(97 + (index % 26));
}

function standingOf({ margin }: ExplainedGroup): string {
  if (margin === null) return "no (success, failure) pair";
  if (margin === 0) return "a failure ties with a success";
  return margin > 0
    ? `every success leads by ${decimal(margin)} or more`
    : `a failure outranks a success by ${decimal(-margin)}`;
}

function titleOf(group: ExplainedGroup): string {
  const { name, run, step, size, rollouts } = group;
  const place = [`Group ${name}`, run && `run ${run}`, step !== undefined && `step ${step}`].filter(Boolean).join(", ");
  const shown = size > rollouts.length ? ` (${rollouts.length} shown)` : "";
  return `${place}: ${counted(size, "rollout")}${shown}; ${standingOf(group)}.`;
}

function siblingLines({ rollouts, explained }: ExplainedGroup, paint: ChalkInstance): string[] {
  const marked = new Set(explained.map(positionOf));
  const some = (has: (rollout: RolloutDetail) => unknown): boolean => rollouts.some(has);
  // Siblings' ids often share a long folder.
  const folder = rollouts[0]!.id.slice(0, rollouts[0]!.id.lastIndexOf("/") + 1);
  const shared = rollouts.every(({ id }) => id.startsWith(folder) && id.length > 36) ? folder.length : 0;
  const isLabelled = some(({ logged_success }) => logged_success !== undefined);
  const length = some(({ tokens }) => tokens !== undefined) ? "tokens" : "chars";

  type Column = [head: string, cell: (rollout: RolloutDetail, index: number) => string];
  const column = (isShown: boolean, ...shown: Column): Column[] => (isShown ? [shown] : []);
  const words: Column[] = [
    ["", (rollout, index) => `${marked.has(positionOf(rollout)) ? ">" : " "} ${letterOf(index)}`],
    ["id", ({ id }) => id.slice(shared)],
    [isLabelled ? "label" : "outcome", ({ success }) => outcomeName(success)],
    ...column(isLabelled, "logged", ({ logged_success = null }) => outcomeName(logged_success)),
    ...column(
      some((rollout) => endingOf(rollout)),
      "ended",
      endingOf,
    ),
  ];
  const numbers: Column[] = [
    ...column(
      some(({ checks }) => checks),
      "checks",
      ({ checks }) => (checks ? `${checks.passed}/${checks.ran}` : "none"),
    ),
    ...column(
      some((rollout) => rollout[length] !== undefined),
      length,
      (rollout) => orNone(rollout[length] ?? null, integer),
    ),
    ["reward", ({ reward }) => orNone(reward, decimal)],
    ["advantage", ({ advantage }) => orNone(advantage, decimal)],
  ];
  const columns = [...words, ...numbers];
  const rows = rollouts.map((rollout, index) => columns.map(([, cell]) => cell(rollout, index)));
  return gridLines({ head: columns.map(([head]) => head), rows }, paint, words.length);
}

function endingOf({ error, truncated }: RolloutDetail): string {
  return error ?? (truncated ? "truncated" : "");
}

/** Takes the replies as they were logged. */
function replyEndLines({ rollouts }: ExplainedGroup, paint: ChalkInstance): string[] {
  if (rollouts.length < 2 || rollouts.every(({ reply }) => reply === undefined)) return [];
  const lines = rollouts.map((rollout, index) => {
    const start = `    ${letterOf(index)}  `;
    return start + replyEnd(rollout, WIDTH - start.length);
  });
  return [paint.dim("  how each reply ends"), ...lines];
}

function checkLines(
  { rollouts, differing_checks }: ExplainedGroup,
  paint: ChalkInstance,
  isVerbose: boolean,
): string[] {
  if (differing_checks.length === 0) return [];
  const rows = differing_checks
    .slice(0, isVerbose ? undefined : CHECKS_SHOWN)
    .map(({ name, statuses }) => [name, statuses.map((status) => (status ? STATUS_SIGNS[status] : "-")).join(" ")]);
  const head = ["checks on which they differ", rollouts.map((_, index) => letterOf(index)).join(" ")];
  const more = differing_checks.length - rows.length;
  return [...gridLines({ head, rows }, paint), ...(more > 0 ? [`  and ${integer(more)} more: --verbose`] : [])];
}

function groupBlocks(raw: ExplainedGroup, paint: ChalkInstance, isVerbose: boolean): string[][] {
  const group = inert(raw);
  return [
    ...raw.explained.flatMap((rollout, index) => rolloutBlocks(rollout, raw.explained[index - 1], paint, isVerbose)),
    [...wrapped(titleOf(group)), ...siblingLines(group, paint)],
    replyEndLines(raw, paint),
    checkLines(group, paint, isVerbose),
  ];
}

function whereHeader({ expression, rollouts }: Where): string[] {
  const first = rollouts > 1 ? " This is the first." : "";
  return wrapped(inertText(`--where ${expression} holds for ${counted(rollouts, "rollout")}.${first}`));
}

function otherMatches({ rollouts, others }: Where, paint: ChalkInstance, isVerbose: boolean): string[] {
  if (others.length === 0) return [];
  const grid = gridOf(others.slice(0, isVerbose ? undefined : OTHERS_SHOWN), [
    { head: "id", cell: ({ id }) => id },
    { head: "task", cell: ({ task }) => task ?? "" },
    { head: "step", cell: ({ step }) => String(step ?? "") },
    { head: "outcome", cell: ({ success }) => (success === null ? "" : outcomeName(success)) },
    { head: "reward", cell: ({ reward }) => orNone(reward, decimal) },
  ]);
  const listed = outOf(grid, rollouts - 1, "first", "score --out rows.csv, with the same --where");
  return [
    "The others, which --id opens:",
    ...gridLines(inert(listed), paint, grid.head.includes("task") ? 2 : 1, false),
  ];
}

export function explanationTable({ groups, matches, where }: Explanation, options: TerminalOptions): string {
  const [paint, isVerbose] = [paintFor(options), Boolean(options.verbose)];
  const shown = groups.slice(0, isVerbose ? undefined : GROUPS_SHOWN);
  const blocks = shown.flatMap((group) => groupBlocks(group, paint, isVerbose));
  if (where) return screen(whereHeader(where), ...blocks, otherMatches(where, paint, isVerbose));
  const rest = `${integer(matches)} groups match; ${shown.length} shown, worst first. Narrow it with --task, --step or --id FILE:LINE.`;
  return screen(...blocks, matches > 1 ? wrapped(rest) : []);
}
