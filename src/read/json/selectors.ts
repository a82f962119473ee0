import { type Fields, fields, type Selection } from "../../rollout/selection.js";
import { Keep, SelectorField, Strings, Token, TokenBits } from "./protocol.js";
import { keepsOrder, keyToken, type Shape, shapeOf } from "./shapes.js";
import type { Tables } from "./tables.js";

const EVERYTHING = fields({}, true);
const STRINGS = { exact: Strings.Exact, lenient: Strings.Lenient, measured: Strings.Measured };

/** Selections, compiled into the scanner's memory. */
export class Selectors {
  readonly shapes: Shape[] = [];
  private readonly addresses = new WeakMap<Fields, number>();
  private readonly entries = new Map<number, Map<string, number>>();
  private readonly tables: Tables;

  constructor(tables: Tables) {
    this.tables = tables;
  }

  selectorOf(selection: Selection): number {
    if (selection === false) return Keep.Nothing;
    if (selection === "scalar") return Keep.Scalar;
    const wanted = selection === true ? EVERYTHING : selection;
    return this.addresses.get(wanted) ?? this.compile(wanted);
  }

  entryOf(selector: number, key: string): number {
    return this.entries.get(selector)?.get(key) ?? 0;
  }

  /** The key of `onlyWhere` counts only where all of its value is kept. */
  private innerSelector({ onlyWhere }: Fields, key: string, inner: Selection): number {
    if (key !== onlyWhere?.key || inner !== true) return this.selectorOf(inner);
    const selector = this.compile({ ...EVERYTHING });
    this.tables.memory.set(selector + SelectorField.Strings, Strings.Deciding);
    this.tables.memory.set(selector + SelectorField.Condition, this.tables.entry(onlyWhere.text, 0, Keep.Nothing));
    return selector;
  }

  private compile(wanted: Fields): number {
    const { tables } = this;
    const selector = tables.allocate(SelectorField.Size);
    this.addresses.set(wanted, selector);
    const shape = this.shapes.push(shapeOf(wanted)) - 1;
    tables.memory.set(selector + SelectorField.Token, Token.Object | (shape << TokenBits.PayloadShift));
    tables.memory.set(selector + SelectorField.Others, this.selectorOf(wanted.others));
    tables.memory.set(selector + SelectorField.WithLine, Number(wanted.withLine));
    tables.memory.set(selector + SelectorField.Tallied, Number(wanted.tallied));
    tables.memory.set(selector + SelectorField.Coarse, Number(wanted.coarse ?? false));
    tables.memory.set(selector + SelectorField.Strings, wanted.deferred ? Strings.Deferred : STRINGS[wanted.strings]);
    if (wanted.named.size === 0) return selector;

    const table = tables.create(wanted.named.size);
    tables.memory.set(selector + SelectorField.Table, table);
    const entries = new Map<string, number>();
    for (const [key, inner] of wanted.named) {
      const token = keepsOrder(wanted) ? 0 : keyToken(entries.size);
      entries.set(key, tables.add(table, key, token, this.innerSelector(wanted, key, inner)));
    }
    this.entries.set(selector, entries);
    return selector;
  }
}
