import { Entry, emptyContext, type Payment } from "../reward/account.js";
import type { ComponentValue } from "../reward/component.js";
import { located } from "../rollout/errors.js";
import type { JsonObject } from "../rollout/values.js";
import { joinedAlone } from "../store/join.js";
import type { Detail } from "./rollout-columns.js";
import type { Run } from "./run.js";
import { type Scored, withPay } from "./score-columns.js";
import { ScoreWriter } from "./score-writer.js";

function placed<Result>(run: Run, row: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw located(error, run.placeOf(row));
  }
}

/** The value of each item of the column `deferred`. Unscored rollouts take no part. */
function deferredValues(run: Run): ComponentValue[] {
  const { deferred } = run.columns;
  const { component, input } = deferred.items;
  const values: ComponentValue[] = new Array(deferred.start(run.records));
  for (const { name, type, params } of run.spec.components.filter(({ cadence }) => cadence === "group")) {
    const { compute } = run.registry.get(type)!;
    for (let group = 0; group < run.groupCount; group++) {
      const members = [...run.rowsOf(group)]
        .filter((row) => run.isScored(row))
        .flatMap((row) => deferred.map(row, (item) => ({ row, item })))
        .filter(({ item }) => component.at(item) === name);
      const parsed = new Map<number, JsonObject>();
      for (const { item } of members)
        if (!parsed.has(input.numberAt(item))) parsed.set(input.numberAt(item), JSON.parse(input.at(item)));
      const context = { ...emptyContext(params), group: members.map(({ item }) => parsed.get(input.numberAt(item))!) };
      for (const [index, { row, item }] of members.entries()) {
        context.record = context.group[index]!;
        values[item] = placed(run, row, () => compute(context));
      }
    }
  }
  return values;
}

function paymentsOf({ columns: { payments } }: Run, row: number): Payment[] {
  return payments.map(row, (item, { name, isStandIn, raw, value, contribution, byTurn }) => ({
    name: name.at(item),
    isRead: !isStandIn.at(item),
    // A weight only decides whether the value is kept.
    weight: value.has(item) ? 0 : 1,
    raw: raw.at(item),
    value: value.at(item),
    contribution: contribution.at(item),
    byTurn: byTurn.map(item, (turn, { amount }) => amount.at(turn)),
  }));
}

/** The scores of `run` once its components of the group cadence are paid too. */
export function withGroupsPaid(run: Run, { table, terms, seen }: Scored, detail: Detail): Scored {
  const { reward, unscored, paysAlone, deferred } = run.columns;
  const values = deferredValues(run);
  const writer = new ScoreWriter(run.spec, run.registry, detail);
  const { scorer, columns } = writer;
  // Names that other components' terms have taken.
  for (const { name, component } of run.terms)
    if (!scorer.entries.has(name)) scorer.entries.set(name, new Entry(name, component));
  for (let row = 0; row < run.records; row = ++writer.rows) {
    const own = deferred.map(row, (item, { component, gateTotal }) => ({
      component: component.at(item),
      gateTotal: gateTotal.at(item),
      value: values[item],
    }));
    placed(run, row, () => scorer.resume(reward.at(row), own.length === 0 || paysAlone.at(row), own));
    columns.reward.put(row, scorer.reward);
    columns.unscored.put(row, unscored.at(row) ?? scorer.unscored);
    for (const payment of [...paymentsOf(run, row), ...scorer.payments]) writer.writePayment(row, payment);
  }
  const paid = writer.scored();
  return { table: withPay(table, joinedAlone(paid.table)), terms: [...terms, ...paid.terms], seen };
}
