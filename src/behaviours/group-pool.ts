import { ensured, sumOf } from "../rollout/collections.js";
import type { StoredText } from "./text-store.js";

interface SharedText {
  readonly stored: StoredText;
  /** Summed over the group's rollouts that have this text. */
  cost: number;
}

interface KeptGroup {
  readonly rank: number;
  /** Of every rollout that was offered, kept or not: the sum, and the greatest. */
  cost: number;
  greatestCost: number;
  /** By the hash of the text. */
  readonly texts: Map<number, SharedText>;
  /** Texts from this hash up were dropped. */
  cutoff: number;
}

/**
 * The groups of lowest rank that fit a budget of characters, as plain data. What is dropped could never have fitted,
 * whatever is offered later, so the result depends on neither the order of the rollouts nor who read them.
 */
export interface GroupPool {
  readonly budget: number;
  readonly groups: Map<string, KeptGroup>;
  /** Groups from this rank up were dropped. */
  cutoff: number;
  isOverBudget: boolean;
  costSinceTrim: number;
}

/** Over budget, no group may take more than its share of this many: the group is the unit of evidence. */
const FEWEST_GROUPS = 96;
/** What a rollout costs to search besides its text, in characters. A few thousand short ones are evidence enough. */
const ROLLOUT_COST = 1500;

export function costOf(characters: number): number {
  return characters + ROLLOUT_COST;
}

export function emptyPool(budget: number): GroupPool {
  return { budget, groups: new Map(), cutoff: Infinity, isOverBudget: false, costSinceTrim: 0 };
}

/** A group's rollouts are taken, in the order of their hashes, until they have cost this much. */
export function allowanceOf({ budget, isOverBudget }: GroupPool): number {
  return isOverBudget ? budget / FEWEST_GROUPS : Infinity;
}

function groupIn(pool: GroupPool, key: string, rank: number): KeptGroup {
  return ensured(pool.groups, key, () => ({ rank, cost: 0, greatestCost: 0, texts: new Map(), cutoff: Infinity }));
}

/** Offers a rollout of a group whose rank is below the pool's cutoff. `read` is called only if the text is kept. */
export function addTo(
  pool: GroupPool,
  { key, rank }: { key: string; rank: number },
  { hash, chars }: { hash: number; chars: number },
  read: () => StoredText,
): void {
  const group = groupIn(pool, key, rank);
  const cost = costOf(chars);
  group.cost += cost;
  group.greatestCost = Math.max(group.greatestCost, cost);
  if (hash >= group.cutoff) return;
  ensured(group.texts, hash, () => ({ stored: read(), cost: 0 })).cost += cost;
  pool.costSinceTrim += cost;
  if (pool.costSinceTrim > pool.budget / 8) trim(pool);
}

export function textsIn({ groups }: GroupPool): StoredText[] {
  return [...groups.values()].flatMap(({ texts }) => Array.from(texts.values(), ({ stored }) => stored));
}

function thin(group: KeptGroup, allowance: number): void {
  let spent = 0;
  for (const [hash, { cost }] of [...group.texts].sort(([a], [b]) => a - b)) {
    if (spent >= allowance) {
      group.texts.delete(hash);
      group.cutoff = Math.min(group.cutoff, hash);
    }
    spent += cost;
  }
}

/** Drops the groups from the first that does not fit, by what `costOfGroup` says of each. */
function cut(pool: GroupPool, costOfGroup: (group: KeptGroup) => number): void {
  let spent = 0;
  for (const group of [...pool.groups.values()].sort((a, b) => a.rank - b.rank)) {
    spent += costOfGroup(group);
    if (spent > pool.budget) pool.cutoff = Math.min(pool.cutoff, group.rank);
  }
  for (const [key, { rank }] of pool.groups) if (rank >= pool.cutoff) pool.groups.delete(key);
}

function trim(pool: GroupPool): void {
  pool.costSinceTrim = 0;
  pool.isOverBudget ||= sumOf(pool.groups.values(), ({ cost }) => cost) > pool.budget;
  if (!pool.isOverBudget) return;
  const allowance = allowanceOf(pool);
  // At least half of what thinning leaves. Unlike the exact figure, it never falls as more rollouts come.
  cut(pool, ({ cost, greatestCost }) => Math.max(Math.min(cost, allowance), greatestCost));
  for (const group of pool.groups.values()) if (group.cost > allowance) thin(group, allowance);
}

/** The pool that all their rollouts would have made. */
export function joinPools(pools: readonly GroupPool[]): GroupPool {
  const joined = emptyPool(pools[0]!.budget);
  joined.cutoff = Math.min(...pools.map(({ cutoff }) => cutoff));
  joined.isOverBudget = pools.some(({ isOverBudget }) => isOverBudget);
  for (const [key, { rank, cost, greatestCost, texts }] of pools.flatMap(({ groups }) => [...groups])) {
    const group = groupIn(joined, key, rank);
    group.cost += cost;
    group.greatestCost = Math.max(group.greatestCost, greatestCost);
    for (const [hash, text] of texts) ensured(group.texts, hash, () => ({ ...text, cost: 0 })).cost += text.cost;
  }
  trim(joined);
  const mostRead = (group: KeptGroup): number => allowanceOf(joined) + group.greatestCost;
  cut(joined, (group) =>
    Math.min(
      mostRead(group),
      sumOf(group.texts.values(), ({ cost }) => cost),
    ),
  );
  return joined;
}
