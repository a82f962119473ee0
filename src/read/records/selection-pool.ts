import { ensured } from "../../rollout/collections.js";
import type { Fields, Selection } from "../../rollout/selection.js";

/** The scanner compiles each selection object once, so equal selections must be one object. */
export class SelectionPool {
  private readonly all: Selection[] = [];
  private readonly byContent = new Map<string, number>();
  /** The large parts, such as a chat's, are the same objects for every file, and are walked once. */
  private readonly byObject = new WeakMap<Fields, number>();

  shared(selection: Selection): Selection {
    return typeof selection === "object" ? this.all[this.numberOf(selection)]! : selection;
  }

  private numberOf(selection: Fields): number {
    const known = this.byObject.get(selection);
    if (known !== undefined) return known;
    const short = (part: Selection): unknown => (typeof part === "object" ? this.numberOf(part) : part);
    const named = Array.from(selection.named, ([key, part]) => [key, short(part)]);
    const content = JSON.stringify({ ...selection, named, others: short(selection.others) });
    const number = ensured(this.byContent, content, () => this.all.push(selection) - 1);
    this.byObject.set(selection, number);
    return number;
  }
}
