import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Graph } from './graph.js';
import { patchLikeness } from './patch-likeness.js';
import { comparePlan } from './plan-comparison.js';
import { branchSwitchRate } from './shape.js';

const graph = (edges: string) => ({ nodes: [], edges: edges.split(' ').map((edge) => [...edge]) });
const chainOf = (nodes) => ({ nodes, edges: nodes.slice(1).map((node, index) => [nodes[index], node]) });

test('an implied edge is told from a wrong one and a reversed one', () => {
  expect(comparePlan(graph('ab bc ac dc xa'), graph('ab bc cd ad'))).toMatchObject({
    missingEdges: [
      { from: 'c', to: 'd', implied: false },
      { from: 'a', to: 'd', implied: false },
    ],
    extraEdges: expect.arrayContaining([
      { from: 'a', to: 'c', implied: true },
      { from: 'x', to: 'a', implied: false },
    ]),
    reversedEdges: [{ from: 'd', to: 'c' }],
  });
});

test('closures and reductions are right across blocks of a large graph', () => {
  const nodes = Array.from({ length: 5000 }, (_, index) => `u${index}`);
  const [whole, half] = [chainOf(nodes), chainOf(nodes.slice(0, 2500))];
  const pairs = (count) => (count * (count - 1)) / 2;
  const { closureF1, reducedF1 } = comparePlan({ ...half, edges: [...half.edges, ['u0', 'u2499']] }, whole);
  expect(closureF1).toBeCloseTo((2 * pairs(2500)) / (pairs(2500) + pairs(5000)), 12);
  expect(reducedF1).toBeCloseTo((2 * 2499) / (2499 + 4999), 12);
});

test('closures and reductions are those of a plain search, with the nodes spread over two blocks', () => {
  const names = [...'abcdefgh'];
  const nodes = names.flatMap((name) => [name, ...Array.from({ length: 300 }, (_, filler) => name + filler)]);
  const pair = fc.shuffledSubarray(names, { minLength: 2, maxLength: 2 });
  const edgeLists = fc
    .tuple(
      fc.uniqueArray(
        pair.map((ends) => ends.join('')),
        { minLength: 1, maxLength: 14, size: 'max' },
      ),
      fc.nat(3),
    )
    .map(([edges, cyclic]) => (cyclic === 0 ? edges : [...new Set(edges.map((edge) => [...edge].sort().join('')))]));
  const paths = (edges) => {
    const found = new Set(edges);
    for (const [from, via] of found) for (const [start, to] of edges) if (start === via) found.add(from + to);
    return [...found];
  };
  const closure = (edges) => paths(edges).filter(([from, to]) => from !== to);
  const reduction = (edges) => edges.filter((edge) => !paths(edges.filter((other) => other !== edge)).includes(edge));
  const f1 = (a, h) => (2 * a.filter((edge) => h.includes(edge)).length) / (a.length + h.length);
  const agrees = (plan, truth) => {
    const scores = comparePlan(graph(plan.join(' ')), { ...graph(truth.join(' ')), nodes });
    const hasCycle = [...paths(plan), ...paths(truth)].some(([from, to]) => from === to);
    expect(scores).toMatchObject({
      edgeF1: f1(plan, truth),
      closureF1: f1(closure(plan), closure(truth)),
      reducedF1: hasCycle ? null : f1(reduction(plan), reduction(truth)),
    });
    for (const { from, to, implied } of scores.extraEdges) expect(implied).toBe(paths(truth).includes(from + to));
  };
  fc.assert(fc.property(edgeLists, edgeLists, agrees), { seed: 1, numRuns: 60 });
});

test('an empty or cyclic plan has null where a value is undefined', () => {
  expect(comparePlan({ nodes: [], edges: [] }, graph('ab'))).toMatchObject({
    edgeF1: 0,
    layerRho: null,
    criticalPathRatio: null,
  });
  expect(comparePlan(graph('ab ba'), graph('ab'))).toMatchObject({
    planHasCycle: true,
    reducedF1: null,
    closureF1: 2 / 3,
  });
});

test('a unit below two roots is on a branch of its own', () => {
  const twoRoots = new Graph([[], [], [0], [0, 1], [3]]);
  expect(branchSwitchRate(twoRoots, [0, 2, 1, 3, 4])).toBe(2 / 4);
  expect(branchSwitchRate(twoRoots, [0])).toBeNull();
});

test("a patch's changed lines are those in its hunks, and a claim that is no diff has none", () => {
  const gold = '--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n keep\n--- note\n+select a\n';
  expect(patchLikeness('@@ -0,0 +1 @@\r\n+select b\r\n', gold)).toEqual({ lengthRatio: 1 / 2, jaccard: 1 / 5 });
  expect(patchLikeness('done\n', gold)).toBeNull();
});
