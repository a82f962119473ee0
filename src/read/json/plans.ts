import type { Fields, Selection } from "../../rollout/selection.js";
import { Plan, PlanField, Token, TokenBits } from "./protocol.js";
import { type Shape, shapeOf } from "./shapes.js";
import type { Tables } from "./tables.js";

const EVERYTHING: Fields = { named: new Map(), others: true, withLine: false };

/** Selections, compiled into the scanner's memory. */
export class Plans {
  readonly shapes: Shape[] = [];
  private readonly addresses = new WeakMap<Fields, number>();
  private readonly entries = new Map<number, Map<string, number>>();
  private readonly tables: Tables;

  constructor(tables: Tables) {
    this.tables = tables;
  }

  planOf(selection: Selection): number {
    if (selection === false) return Plan.Skip;
    if (selection === "scalar") return Plan.Scalar;
    const fields = selection === true ? EVERYTHING : selection;
    return this.addresses.get(fields) ?? this.compile(fields);
  }

  entryOf(plan: number, key: string): number {
    return this.entries.get(plan)?.get(key) ?? 0;
  }

  private compile(fields: Fields): number {
    const { tables } = this;
    const plan = tables.allocate(PlanField.Size);
    this.addresses.set(fields, plan);
    const shape = this.shapes.push(shapeOf(fields)) - 1;
    tables.memory.set(plan + PlanField.Token, Token.Object | (shape << TokenBits.PayloadShift));
    tables.memory.set(plan + PlanField.Others, this.planOf(fields.others));
    tables.memory.set(plan + PlanField.WithLine, Number(fields.withLine));
    if (fields.named.size === 0) return plan;

    const table = tables.create(fields.named.size);
    tables.memory.set(plan + PlanField.Table, table);
    const entries = new Map<string, number>();
    for (const [key, inner] of fields.named) {
      entries.set(key, tables.add(table, key, entries.size + 1, this.planOf(inner)));
    }
    this.entries.set(plan, entries);
    return plan;
  }
}
