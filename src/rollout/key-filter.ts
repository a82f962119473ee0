import type { JsonObject } from "./values.js";

/** Picks some keys of each record. A log's records mostly have the same keys, so it tests them only when they change. */
export class KeyFilter {
  private readonly test: (key: string) => boolean;
  private all: string[] = [];
  private picked: string[] = [];

  constructor(test: (key: string) => boolean) {
    this.test = test;
  }

  keysOf(record: JsonObject): readonly string[] {
    let count = 0;
    let isSame = true;
    for (const key in record) if (key !== this.all[count++]) isSame = false;
    if (!isSame || count !== this.all.length) {
      this.all = Object.keys(record);
      this.picked = this.all.filter(this.test);
    }
    return this.picked;
  }
}
