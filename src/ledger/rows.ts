import { CHECK_STATUSES, type CheckStatus, REPORT_STATES, type ReportState } from "../rollout/checks.js";
import { placeName } from "../rollout/errors.js";

import { Fact, HAS_OUTCOME, HYGIENE_BIT, REPORT_STATE_SHIFT } from "./marks.js";
import type { Table } from "./table.js";
import type { Texts } from "./texts.js";

export interface LabelColumn {
  /** 0 is no label. */
  readonly numbers: Int32Array;
  readonly texts: Texts;
  readonly exists: boolean;
}

export interface KeptCheck {
  /** Its number among `checkNames`. */
  readonly name: number;
  readonly status: CheckStatus;
  readonly isHygiene: boolean;
}

export function labelAt({ numbers, texts }: LabelColumn, row: number): string {
  return texts.at(numbers[row]!);
}

/** The records of a run in input order, as far as they are the same under every spec. */
export class Rows {
  readonly table: Table;
  readonly count: number;
  readonly facts: Uint16Array;
  readonly id: LabelColumn;
  /** Shares its numbers with `group`. */
  readonly task: LabelColumn;
  readonly group: LabelColumn;
  readonly family: LabelColumn;
  readonly run: LabelColumn;
  readonly step: Float64Array;
  readonly loggedReward: Float64Array;
  /** Hygiene checks included. */
  readonly checksRan: Float64Array;
  readonly checkNames: Texts;
  private readonly file: LabelColumn;
  private readonly line: Int32Array;

  constructor(table: Table) {
    const labels = (name: string, dictionary = name): LabelColumn => ({
      numbers: table.read(name, Int32Array),
      texts: table.texts(dictionary),
      exists: table.has(name),
    });
    this.table = table;
    this.count = table.rows;
    this.facts = table.read("facts", Uint16Array);
    this.id = labels("id");
    this.task = labels("task");
    this.group = labels("group", "task");
    this.family = labels("family");
    this.run = labels("run");
    this.file = labels("file");
    this.line = table.read("line", Int32Array);
    this.step = this.numbers("step");
    this.loggedReward = this.numbers("logged reward");
    this.checksRan = this.numbers("checks ran");
    this.checkNames = table.child("checks").texts("name");
  }

  numbers(name: string): Float64Array {
    return this.table.read(name, Float64Array);
  }

  has(row: number, fact: number): boolean {
    return (this.facts[row]! & fact) !== 0;
  }

  successOf(row: number): boolean | null {
    return this.has(row, HAS_OUTCOME) ? this.has(row, Fact.Success) : null;
  }

  stepOf(row: number): number | undefined {
    return this.has(row, Fact.HasStep) ? this.step[row] : undefined;
  }

  reportStateOf(row: number): ReportState {
    return REPORT_STATES[(this.facts[row]! & Fact.ReportState) >> REPORT_STATE_SHIFT]!;
  }

  get fileCount(): number {
    return this.file.texts.count - 1;
  }

  lineOf(row: number): number {
    return this.line[row]!;
  }

  placeOf(row: number): { file: string; line: number } {
    return { file: labelAt(this.file, row), line: this.lineOf(row) };
  }

  idOf(row: number): string {
    return labelAt(this.id, row) || placeName(this.placeOf(row));
  }

  /** Empty unless the run kept checks. */
  checksOf(row: number): KeptCheck[] {
    const checks = this.table.child("checks");
    const [names, statuses] = [checks.read("name", Int32Array), checks.read("status", Uint8Array)];
    const first = this.table.read("first check", Int32Array)[row]!;
    const kept: KeptCheck[] = [];
    for (let at = first, end = first + this.table.read("check count", Int32Array)[row]!; at < end; at++) {
      const code = statuses[at]!;
      kept.push({ name: names[at]!, status: CHECK_STATUSES[code & ~HYGIENE_BIT]!, isHygiene: code >= HYGIENE_BIT });
    }
    return kept;
  }
}
