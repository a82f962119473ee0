import type { ChalkInstance } from "chalk";
import type { ExplainedRollout, TermArithmetic } from "../../audit/investigate/explain.js";
import { positionOf } from "../../rollout/ids.js";
import { counted, decimal, plain } from "../../rollout/wording.js";
import { outcomeName } from "../examples.js";
import { orNone } from "../figures.js";
import type { Grid } from "../grids.js";
import { inert, inertText } from "../inert.js";
import { quotedLines } from "./excerpts.js";
import { gridLines, wrapped } from "./layout.js";

const TERMS_PER_TABLE = 3;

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

/** A term that the spec pays as it was logged is in the table of terms already. */
function loggedGrid({ logged_terms, logged_metrics, terms, defined = {} }: ExplainedRollout): Grid {
  const unpaid = logged_terms.filter(
    ({ name, value, weight }) =>
      !terms.some((term) => term.name === name && term.value === value && (weight ?? term.weight) === term.weight),
  );
  const rows = [
    ...unpaid.map(({ name, value, weight }) => [
      name,
      weight === undefined ? "term" : `term, weight ${plain(weight)}`,
      decimal(value),
    ]),
    ...logged_metrics.map(({ name, value }) => [name, "metric", decimal(value)]),
    ...Object.entries(defined).map(([name, value]) => [name, "defined", orNone(value, decimal)]),
  ];
  return { head: ["logged", "", "value"], rows };
}

function headLines(rollout: ExplainedRollout, paint: ChalkInstance): string[] {
  const { id, success, logged_success, reward, advantage, unscored } = rollout;
  const { checks, family, logged_reward, logged_advantage, tokens, chars, truncated, error } = rollout;
  const outcome =
    logged_success === undefined
      ? outcomeName(success)
      : `${success === null ? "no label" : `labelled ${outcomeName(success)}`}, logged ${outcomeName(logged_success)}`;
  const verdict =
    reward === null ? `is unscored (${unscored})` : `scores ${decimal(reward)}, advantage ${decimal(advantage ?? 0)}`;
  const facts = [
    positionOf(rollout) !== id && positionOf(rollout),
    family && `family ${family}`,
    checks && `P = ${checks.passed} of N = ${checks.ran}`,
    checks?.divisor && `D = ${plain(checks.divisor)}`,
    logged_reward !== undefined && `logged reward ${decimal(logged_reward)}`,
    logged_advantage !== undefined && `logged advantage ${decimal(logged_advantage)}`,
    tokens !== undefined && counted(tokens, "token"),
    chars && counted(chars, "character"),
  ];
  const ending = [truncated && "Truncated: it was stopped by a limit.", error && `Ended by an error: ${error}.`];
  const sentences = (parts: unknown[], separator: string): string[] =>
    wrapped(parts.filter(Boolean).join(separator)).filter(Boolean);
  return [
    ...wrapped(`${id} (${outcome}) ${verdict}`).map((line) => paint.bold(line)),
    ...sentences(facts, ", "),
    ...sentences(ending, " ").map((line) => paint.yellow(line)),
  ];
}

/** Stands in for a reply that has no words to show. */
function withoutWords({ reply, chars }: ExplainedRollout): string | undefined {
  if (reply === "") return chars ? `blank (${counted(chars, "character")} of white space)` : "blank";
  return chars === undefined ? undefined : `${counted(chars, "character")}, not kept in this log`;
}

/** Takes the rollout as it was logged. A prompt or reference that `previous` has shown is not repeated. */
export function rolloutBlocks(
  raw: ExplainedRollout,
  previous: ExplainedRollout | undefined,
  paint: ChalkInstance,
  isVerbose: boolean,
): string[][] {
  const rollout = inert(raw);
  // A match that is shown by itself need not be unfolded again in the reply.
  const marksInText = raw.matched?.length && !isVerbose ? undefined : raw.marks;
  const quote = (title: string, text: string | undefined, shown?: string, marks = marksInText): string[] =>
    text && text !== shown ? quotedLines(title, text, paint, { isWhole: isVerbose, marks }) : [];
  const lack = !raw.reply && withoutWords(raw);
  const nodeRows = rollout.nodes.map(({ name, score, gated }) => [name, decimal(score), decimal(gated)]);
  const unlessEmpty = (grid: Grid, textColumns: number): string[] =>
    grid.rows.length > 0 ? gridLines(grid, paint, textColumns) : [];
  return [
    headLines(rollout, paint),
    (raw.matched ?? []).flatMap(({ source, excerpt }) =>
      quote(`matched in ${inertText(source)}`, excerpt, "", raw.marks),
    ),
    [
      ...quote("prompt", raw.prompt, previous?.prompt),
      ...(lack ? [`  ${paint.dim("reply")}: ${lack}`] : quote("reply", raw.reply)),
      ...quote("reference", raw.answer, previous?.answer),
    ],
    gridLines(termGrid(rollout), paint, 2),
    unlessEmpty(loggedGrid(rollout), 2),
    unlessEmpty({ head: ["node", "score", "after prerequisites"], rows: nodeRows }, 1),
    ...turnGrids(rollout).map((grid) => gridLines(grid, paint)),
  ];
}
