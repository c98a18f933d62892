import { expect, test } from 'vitest';
import { Graph } from './graph.js';
import { patchLikeness } from './patch-likeness.js';
import { chainOf, comparePlan } from './plan-comparison.js';
import { branchSwitchRate } from './shape.js';

const graph = (edges: string) => ({ nodes: [], edges: edges.split(' ').map((edge) => [...edge]) });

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
