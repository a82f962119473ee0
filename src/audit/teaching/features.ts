// What is known of each rollout, and may go with its advantage.
import { NamedValues } from "../../run/named-values.js";
import { oncePerRun, type Run } from "../../run/run.js";
import { isLoggedTotal } from "../../run/terms.js";
import type { Choices, Counts, Numbers } from "../../store/readers.js";

export interface Feature {
  readonly name: string;
  readonly kind: "outcome" | "term" | "metric" | "defined" | "field";
}

/** Fills in a feature of some rows: NaN where the rollout lacks it. */
type Field = (rows: Int32Array, into: Float64Array) => void;

function numbers(column: Numbers): Field {
  return (rows, into) => {
    for (let at = 0; at < rows.length; at++) into[at] = column.at(rows[at]!);
  };
}

function bits(column: Choices<boolean | null | undefined>, ifSilent = Number.NaN): Field {
  const byCode = new Float64Array(3).fill(ifSilent);
  for (const value of [false, true]) byCode[column.codeOf(value)] = Number(value);
  return (rows, into) => {
    const codes = column.values;
    for (let at = 0; at < rows.length; at++) into[at] = byCode[codes[rows[at]!]!]!;
  };
}

function ofReports(run: Run, column: Counts): Field {
  return (rows, into) => {
    for (let at = 0; at < rows.length; at++) into[at] = run.hasReport(rows[at]!) ? column.at(rows[at]!) : Number.NaN;
  };
}

function fieldsOf(run: Run): { name: string; fill: Field }[] {
  const { success, tokens, chars, truncated, toolCalls, passed } = run.columns;
  // Some logs write `truncated` only where it is true.
  const saysNo = truncated.exists && run.rollouts.some((row) => truncated.at(row) === false);
  const all: [string, { exists: boolean }, Field][] = [
    ["success", success, bits(success)],
    ["tokens", tokens, numbers(tokens)],
    ["chars", chars, numbers(chars)],
    ["truncated", truncated, bits(truncated, saysNo ? Number.NaN : 0)],
    ["tool_calls", toolCalls, numbers(toolCalls)],
    ["passed_checks", passed, ofReports(run, passed)],
  ];
  return all.filter(([, { exists }]) => exists).map(([name, , fill]) => ({ name, fill }));
}

/** What each term paid or, at weight 0, its value. */
function watchedTerms({ paid, terms, columns: { payments } }: Run): NamedValues {
  if (terms.every(({ weight }) => weight !== 0)) return paid;
  const { contribution, value } = payments.items;
  const amounts = contribution.values.map((pay, item) =>
    terms[paid.nameAt(item)]!.weight === 0 ? value.at(item) : pay,
  );
  return new NamedValues(payments, amounts, paid.names);
}

/** Every feature has a position: first the fields, then each list's names from its `first` on. */
export const featuresOf = oncePerRun((run) => {
  const { paid, parts, terms } = run;
  const fields = fieldsOf(run);
  const sources: [Feature["kind"], NamedValues | undefined][] = [
    ["term", terms.every(isLoggedTotal) ? undefined : watchedTerms(run)],
    parts === paid ? ["metric", run.loggedTerms] : ["term", parts],
    ["metric", run.loggedMetrics],
    ["defined", run.defined],
  ];
  const all = fields.map(({ name }): Feature => ({ name, kind: name === "success" ? "outcome" : "field" }));
  const lists = sources.flatMap(([kind, values]) => {
    const first = all.length;
    for (const name of values?.names ?? []) all.push({ name, kind });
    return values && all.length > first ? { values, first } : [];
  });
  return { fields, lists, all };
});
