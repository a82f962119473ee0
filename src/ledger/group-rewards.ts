import { asBit, clipTo, emptyContext } from "../reward/account.js";
import type { Registry } from "../reward/registry.js";
import { UNSCORED_REASONS } from "../reward/scorer.js";
import { GATE_NOISE } from "../reward/spec.js";
import { located } from "../rollout/errors.js";
import { isAbsent, type JsonObject } from "../rollout/values.js";
import { type Groups, rowsOf } from "./groups.js";
import { Mark } from "./marks.js";
import type { Rows } from "./rows.js";
import type { Scores, TermColumns } from "./scores.js";

/** Pays the components of the group cadence, now that the groups are known. Unscored rollouts take no part. */
export function payGroupComponents(rows: Rows, groups: Groups, scores: Scores, registry: Registry): void {
  const unpaid: number[] = [];
  for (const term of scores.terms.filter(({ component }) => component.cadence === "group")) {
    const { component } = term;
    const { compute } = registry.get(component.type)!;
    const column = `${scores.prefix}input/${component.name}`;
    const [inputs, texts] = [scores.table.read(column, Int32Array), scores.table.texts(column)];
    const context = emptyContext(component.params);
    for (let group = 0; group < groups.count; group++) {
      const members = [...rowsOf(groups, group)].filter((row) => inputs[row] !== 0 && scores.isScored(row));
      const distinct = new Map<number, JsonObject>();
      for (const row of members)
        if (!distinct.has(inputs[row]!)) distinct.set(inputs[row]!, JSON.parse(texts.at(inputs[row]!)));
      context.group = members.map((row) => distinct.get(inputs[row]!)!);
      members.forEach((row, index) => {
        try {
          context.record = context.group[index]!;
          const value = compute(context);
          if (!isAbsent(value)) book(scores, term, row, typeof value === "number" ? value : asBit(value, component));
          else unpaid.push(row);
        } catch (error) {
          throw located(error, rows.placeOf(row));
        }
      });
    }
  }
  for (const row of unpaid) {
    const pays = ({ component: { type, params }, weight, isRead }: TermColumns): boolean => {
      const context = { ...emptyContext(params), record: { success: rows.successOf(row) } };
      return weight !== 0 && (isRead[row] === 1 || registry.get(type)!.standIn?.(context) !== undefined);
    };
    if (scores.isScored(row) && !scores.terms.some(pays))
      scores.marks[row]! |= 1 + UNSCORED_REASONS.indexOf("no input");
  }
}

function book(scores: Scores, term: TermColumns, row: number, raw: number): void {
  const { component } = term;
  if (!Number.isFinite(raw)) {
    if (component.weight !== 0) scores.marks[row]! |= 1 + UNSCORED_REASONS.indexOf("not finite");
    return;
  }
  const gateTotal = scores.terms.reduce(
    (sum, other) => sum + (other.component.name === component.gate ? other.contribution[row]! : 0),
    0,
  );
  const value = component.gate === undefined || gateTotal > GATE_NOISE ? clipTo(raw, component) : 0;
  const contribution = value * component.weight;
  term.isRead[row] = 1;
  term.raw[row] = raw;
  term.value[row] = value;
  term.contribution[row] = contribution;
  scores.reward[row]! += contribution;
  if (component.type === "majority_vote" && raw === 1) scores.marks[row]! |= Mark.InMajority;
  const [from, to] = scores.turnRange(row);
  if (to > from) scores.turns.column(`term/${term.name}`, Float64Array).values[to - 1] = contribution;
}
