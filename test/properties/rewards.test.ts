import fc from "fast-check";
import { expect, it } from "vitest";
import { checks, near, sum, times } from "../records.js";
import { holds, listOf, maybe, scoredRows, tenths } from "./support.js";

const NODES = [..."abcde"];

/** A node may require those before it. The document lists them backwards. */
const contracts = fc
  .tuple(...NODES.map((_, index) => fc.tuple(fc.integer({ min: 1, max: 9 }), fc.subarray(NODES.slice(0, index)))))
  .map((nodes) => {
    const total = sum(nodes.map(([share]) => share));
    const entries = nodes.map(([share, requires], index) => [NODES[index], { weight: share / total, requires }]);
    return { nodes: Object.fromEntries(entries.reverse()) };
  });

const state = fc.record(Object.fromEntries(NODES.map((name) => [name, maybe(fc.oneof(fc.constant(1), tenths(0, 1)))])));
const turns = listOf(fc.record({ scores: maybe(state) }), 0, 5);

function potentialOf({ nodes }, scores) {
  const lineage = (name) => [name, ...nodes[name].requires.flatMap(lineage)];
  return sum(NODES.map((name) => nodes[name].weight * Math.min(...lineage(name).map((node) => scores[node] ?? 0))));
}

it("under SPR every failure is below every success", () => {
  const rollout = fc.record({
    family: fc.constantFrom("a", "b", "unlisted"),
    checks: maybe(fc.tuple(fc.nat(150), fc.nat(3)).map((counts) => checks(...counts))),
  });
  const divisor = fc.double({ min: 0.001, max: 1e6, noNaN: true });
  return holds([listOf(rollout, 2, 12), divisor, divisor], async (run, a, b) => {
    const labelled = run.map((record, index) => ({ ...record, success: index % 2 === 0 }));
    const rows = await scoredRows(labelled, "spr", { divisors: { a, b } });
    expect(rows.map(({ reward }) => Math.floor(reward))).toEqual(labelled.map(({ success }) => Number(success)));
  });
});

it("Φ is as defined, stays in [0, 1], and never falls when a node's score rises", () =>
  holds([contracts, state, fc.constantFrom(...NODES), tenths(0, 1)], async (contract, scores, node, rise) => {
    const raised = { ...scores, [node]: Math.min(1, (scores[node] ?? 0) + rise) };
    const spec = { contract, components: [{ type: "potential" }] };
    const [before, after] = (await scoredRows([{ scores }, { scores: raised }], spec)).map(({ reward }) => reward);
    expect([before, after]).toEqual(near([potentialOf(contract, scores), potentialOf(contract, raised)]));
    expect([0, before, after, 1]).toEqual([0, before, after, 1].sort((x, y) => x - y));
  }));

it("the same final state earns the same reward by any route", () =>
  holds([contracts, state, listOf(turns, 1, 4), fc.boolean()], async (contract, scores, routes, success) => {
    const run = routes.map((route) => ({ success, turns: [...route, { scores }] }));
    const rows = await scoredRows(run, "pprs", { contract });
    const expected = Number(success) + 0.25 * potentialOf(contract, scores);
    expect(rows.map(({ reward }) => reward)).toEqual(near(times(run.length, () => expected)));
  }));

it("turn rewards sum to the rollout's, and give each turn's return and advantage", () => {
  const turn = fc.record({
    potential: tenths(0, 1),
    failures: fc.subarray(["rate_limit", "stale_data"]),
    units: tenths(0, 1),
    chaos_tickets: fc.record({ closed: maybe(tenths(0, 1)), late: maybe(tenths(-1, 0)) }),
  });
  const rollout = fc.record({ success: fc.boolean(), response: fc.constantFrom("a", "b"), turns: listOf(turn, 1, 5) });
  const components = [
    { type: "failure", gate: "potential_gain" },
    { type: "throughput", gate: "success" },
    { type: "chaos_tickets", clip: [-0.3, 0.3], weight: 2 },
    { type: "majority_vote" },
  ];
  return holds([listOf(rollout, 1, 5)], async (run) => {
    const rows = await scoredRows(
      run.map((record) => ({ ...record, task: "t" })),
      { extends: "pprs", components },
    );
    const toGo = (row, index) => sum(row.turns.slice(index).map(({ reward }) => reward));
    for (const row of rows) {
      expect([toGo(row, 0), sum(Object.values(row.components))]).toEqual(near([row.reward, row.reward]));
      const expected = row.turns.map((own, index) => {
        const reaching = rows.filter((other) => other.turns.length > index).map((other) => toGo(other, index));
        const advantage = toGo(row, index) - sum(reaching) / reaching.length;
        return { reward: sum(Object.values(own.components)), return_to_go: toGo(row, index), advantage };
      });
      expect(row.turns).toMatchObject(near(expected));
    }
  });
});

it("the longest common subsequence equals that of a plain table", () => {
  const text = listOf(fc.constantFrom(..."aabc é🙂"), 1, 130);
  const lengthOf = (a, b) => {
    const table = times(a.length + 1, () => times(b.length + 1, () => 0));
    for (let i = 0; i < a.length; i++)
      for (let j = 0; j < b.length; j++)
        table[i + 1][j + 1] = a[i] === b[j] ? table[i][j] + 1 : Math.max(table[i][j + 1], table[i + 1][j]);
    return table[a.length][b.length];
  };
  return holds([listOf(fc.tuple(text, text), 1, 5)], async (pairs) => {
    const run = pairs.map(([a, b]) => ({ response: a.join(""), answer: b.join("") }));
    const rows = await scoredRows(run, { components: [{ type: "similarity" }] });
    const expected = pairs.map(([a, b]) => (2 * lengthOf(a, b)) / (a.length + b.length));
    expect(rows.map(({ reward }) => reward)).toEqual(expected);
  });
});
