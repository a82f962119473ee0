import type { ChalkInstance } from "chalk";
import type { ExplainedGroup, ExplainedRollout, Explanation, TermArithmetic } from "../../audit/investigate/explain.js";
import type { ScoredRow } from "../../audit/report.js";
import { placeName } from "../../rollout/errors.js";
import { counted, decimal, integer, plain } from "../../rollout/wording.js";
import { orNone } from "../figures.js";
import type { Grid } from "../grids.js";
import { inert } from "../inert.js";
import { gridLines, paintFor, screen, type TerminalOptions, wrapped } from "./layout.js";

const GROUPS_SHOWN = 3;
const CHECKS_SHOWN = 15;
const TERMS_PER_TABLE = 3;
const STATUS_SIGNS = { passed: "✓", failed: "✗", other: "?", skipped: "s" };

function outcomeOf({ success }: ScoredRow): string {
  return success === null ? "unknown" : success ? "success" : "failure";
}

function noteOn({ formula, raw, value, gate, is_missing }: TermArithmetic): string {
  const change = value === 0 && gate ? `gated on ${gate}` : gate ? "clipped or gated" : "clipped";
  return [formula ?? (is_missing && "missing"), Math.abs(raw - value) > 1e-12 && `${decimal(raw)}, ${change}`]
    .filter(Boolean)
    .join("; ");
}

function termGrid({ terms, reward }: ExplainedRollout): Grid {
  const rows = terms.map((term) => [
    term.name,
    noteOn(term),
    decimal(term.value),
    `× ${orNone(term.weight, plain)}`,
    decimal(term.contribution),
  ]);
  return {
    head: ["term", "", "value", "weight", "pays"],
    rows: [...rows, ["reward", "", "", "", orNone(reward, decimal)]],
  };
}

/** Terms that do not fit beside the totals go into further tables. */
function turnGrids({ turns = [], terms }: ExplainedRollout): Grid[] {
  if (turns.length === 0) return [];
  const names = terms.map(({ name }) => name);
  const hasPotential = turns.some(({ potential }) => potential !== undefined);
  return Array.from({ length: Math.ceil(names.length / TERMS_PER_TABLE) }, (_, page) => {
    const shown = names.slice(page * TERMS_PER_TABLE, (page + 1) * TERMS_PER_TABLE);
    const withTotals = (page + 1) * TERMS_PER_TABLE >= names.length;
    const rows = turns.map(({ potential = 0, components, reward, return_to_go, advantage }, index) => [
      String(index + 1),
      ...[
        ...(hasPotential ? [potential] : []),
        ...shown.map((name) => components[name] ?? 0),
        ...(withTotals ? [reward, return_to_go, advantage] : []),
      ].map(decimal),
    ]);
    return {
      head: ["turn", ...(hasPotential ? ["Φ"] : []), ...shown, ...(withTotals ? ["reward", "to go", "adv."] : [])],
      rows,
    };
  });
}

function rolloutBlocks(rollout: ExplainedRollout, paint: ChalkInstance): string[][] {
  const { id, reward, advantage, checks, family, logged_reward, nodes, unscored } = rollout;
  const verdict =
    reward === null ? `is unscored (${unscored})` : `scores ${decimal(reward)}, advantage ${decimal(advantage ?? 0)}`;
  const facts = [
    placeName(rollout) !== id && placeName(rollout),
    family && `family ${family}`,
    checks && `P = ${checks.passed} of N = ${checks.ran}`,
    checks?.divisor && `D = ${plain(checks.divisor)}`,
    logged_reward !== undefined && `logged reward ${decimal(logged_reward)}`,
  ];
  const nodeRows = nodes.map(({ name, score, gated }) => [name, decimal(score), decimal(gated)]);
  return [
    [
      ...wrapped(`${id} (${outcomeOf(rollout)}) ${verdict}`).map((line) => paint.bold(line)),
      ...wrapped(facts.filter(Boolean).join(", ")).filter(Boolean),
    ],
    gridLines(termGrid(rollout), paint, 2),
    nodeRows.length > 0 ? gridLines({ head: ["node", "score", "after prerequisites"], rows: nodeRows }, paint) : [],
    ...turnGrids(rollout).map((grid) => gridLines(grid, paint)),
  ];
}

function standingOf({ margin }: ExplainedGroup): string {
  if (margin === null) return "no (success, failure) pair";
  if (margin === 0) return "a failure ties with a success";
  return margin > 0
    ? `every success leads by ${decimal(margin)} or more`
    : `a failure outranks a success by ${decimal(-margin)}`;
}

function groupBlocks(group: ExplainedGroup, paint: ChalkInstance, isVerbose: boolean): string[][] {
  const { name, step, size, rollouts, explained, differing_checks } = group;
  const letterOf = (index: number): string => String.fromCharCode(97 + (index % 26));
  const isExplained = (row: ScoredRow): boolean =>
    explained.some(({ id, file, line }) => id === row.id && file === row.file && line === row.line);
  const hasChecks = rollouts.some(({ checks }) => checks);
  // Siblings' ids often share a long folder.
  const folder = rollouts[0]!.id.slice(0, rollouts[0]!.id.lastIndexOf("/") + 1);
  const shared = rollouts.every(({ id }) => id.startsWith(folder) && id.length > 36) ? folder.length : 0;
  const rows = rollouts.map((row, index) => [
    ...[`${isExplained(row) ? ">" : " "} ${letterOf(index)}`, row.id.slice(shared), outcomeOf(row)],
    ...(hasChecks ? [row.checks ? `${row.checks.passed}/${row.checks.ran}` : "none"] : []),
    ...[orNone(row.reward, decimal), orNone(row.advantage, decimal)],
  ]);
  const title = `Group ${name}${step === undefined ? "" : `, step ${step}`}: ${counted(size, "rollout")}${size > rows.length ? ` (${rows.length} shown)` : ""}; ${standingOf(group)}.`;
  const checks = differing_checks.slice(0, isVerbose ? undefined : CHECKS_SHOWN);
  const checkRows = checks.map((check) => [
    check.name,
    check.statuses.map((status) => (status ? STATUS_SIGNS[status] : "-")).join(" "),
  ]);
  const more = differing_checks.length - checks.length;
  return [
    ...explained.flatMap((rollout) => rolloutBlocks(rollout, paint)),
    [
      ...wrapped(title),
      ...gridLines(
        { head: ["", "id", "outcome", ...(hasChecks ? ["checks"] : []), "reward", "advantage"], rows },
        paint,
        3,
      ),
    ],
    checks.length === 0
      ? []
      : [
          ...gridLines(
            {
              head: ["checks on which they differ", rollouts.map((_, index) => letterOf(index)).join(" ")],
              rows: checkRows,
            },
            paint,
          ),
          ...(more > 0 ? [`  and ${integer(more)} more: --verbose`] : []),
        ],
  ];
}

export function explanationTable(raw: Explanation, options: TerminalOptions): string {
  const { groups, matches } = inert(raw);
  const shown = groups.slice(0, options.verbose ? undefined : GROUPS_SHOWN);
  const rest =
    matches > 1
      ? wrapped(
          `${integer(matches)} groups match; ${shown.length} shown, worst first. Narrow it with --task, --step or --id FILE:LINE.`,
        )
      : [];
  return screen(...shown.flatMap((group) => groupBlocks(group, paintFor(options), Boolean(options.verbose))), rest);
}
