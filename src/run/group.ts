import { advantageOf, type Block, blockOf, blocksOf } from "./block.js";
import { inversions, ties } from "./pairs.js";
import type { Run } from "./run.js";
import { Scratch } from "./scratch.js";

/** Some of a group's rollouts, in input order. */
export class Members {
  readonly rows: number[] = [];
  readonly rewards: number[] = [];
  least = Infinity;
  most = -Infinity;

  get length(): number {
    return this.rows.length;
  }

  push(row: number, reward: number): void {
    this.rows.push(row);
    this.rewards.push(reward);
    if (reward < this.least) this.least = reward;
    if (reward > this.most) this.most = reward;
  }

  sum(of: (reward: number, row: number) => number): number {
    return this.rewards.reduce((sum, reward, at) => sum + of(reward, this.rows[at]!), 0);
  }

  list(): number[] {
    return [...this.rows];
  }

  /** The first of those paid most. */
  best(): number {
    return this.rows[this.rewards.indexOf(this.most)]!;
  }

  sortedRewards(): Readonly<Float64Array> {
    return Float64Array.from(this.rewards).sort();
  }
}

/** One group of a block, for examples and other work on few groups. What looks at them all should be a `Sum`. */
export class Group {
  readonly run: Run;
  block!: Block;
  position = 0;
  private members: Partial<Record<"scored" | "successes" | "failures", Members>> = {};

  constructor(run: Run) {
    this.run = run;
  }

  load(block: Block, position: number): this {
    this.block = block;
    this.position = position;
    this.members = {};
    return this;
  }

  /** Among the run's groups. */
  get index(): number {
    return this.block.firstGroup + this.position;
  }

  /** The row of its first rollout, which has the run and step of all. */
  get first(): number {
    return this.block.firstRow(this.position);
  }

  /** Unscored rollouts too. */
  get rows(): Int32Array {
    const { rows, starts } = this.block.all;
    return rows.subarray(starts[this.position], starts[this.position + 1]);
  }

  get scored(): Members {
    this.members.scored ??= this.pick();
    return this.members.scored;
  }

  get successes(): Members {
    this.members.successes ??= this.pick(this.block.scored.isSuccess);
    return this.members.successes;
  }

  get failures(): Members {
    this.members.failures ??= this.pick(this.block.scored.isFailure);
    return this.members.failures;
  }

  get mean(): number {
    return this.block.mean[this.position]!;
  }

  /** Two scored rollouts or more. */
  get hasRivals(): boolean {
    return this.block.size[this.position]! >= 2;
  }

  get isFlat(): boolean {
    return this.block.scale[this.position] === 0;
  }

  /** The worst success's reward less the best failure's; infinite without a pair. */
  get margin(): number {
    return this.block.margin[this.position]!;
  }

  get pairs(): number {
    return this.block.successes[this.position]! * this.block.failures[this.position]!;
  }

  get inversions(): number {
    return this.block.of(inversions)[this.position]!;
  }

  get ties(): number {
    return this.block.of(ties)[this.position]!;
  }

  advantageOf(reward: number): number {
    return advantageOf(reward - this.mean, this.block.scale[this.position]!);
  }

  private pick(isMember?: Int32Array): Members {
    const { rows, starts, reward } = this.block.scored;
    const members = new Members();
    for (let at = starts[this.position]!; at < starts[this.position + 1]!; at++)
      if (!isMember || isMember[at] === 1) members.push(rows[at]!, reward[at]!);
    return members;
  }
}

export function groupAt(run: Run, index: number, into = new Group(run)): Group {
  return into.load(blockOf(run, index, index + 1, into.block?.scratch ?? new Scratch()), 0);
}

/** Every group, lone rollouts too. One object serves them all in turn, so keep its `index` and not it. */
export function* groupsOf(run: Run): Generator<Group> {
  const group = new Group(run);
  for (const block of blocksOf(run))
    for (let position = 0; position < block.groupCount; position++) yield group.load(block, position);
}
