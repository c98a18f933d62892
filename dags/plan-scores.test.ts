import { expect, test } from 'vitest';
import { graphOfUnits, scoreEdges } from './plan-scores.js';

function graph(text) {
  const edges = text.match(/\S+/g)?.map((edge) => edge.split('>')) ?? [];
  return { nodes: [...new Set(edges.flat())], edges };
}

test.each([
  ['a partly right plan', 'a>b a>z', 'a>b b>c c>d d>e', [1 / 2, 1 / 4, 1 / 3]],
  ['a reversed edge', 'b>a', 'a>b', [0, 0, 0]],
  ['repeated edges and self-edges', 'a>b a>b a>a', 'a>b b>b', [1, 1, 1]],
  ['two graphs without edges', 'a>a', '', [1, 1, 1]],
  ['a plan without edges', '', 'a>b', [0, 0, 0]],
  ['a task without edges', 'a>b', '', [0, 0, 0]],
  ['names that every object has', '__proto__>constructor', '__proto__>constructor toString>a', [1, 1 / 2, 2 / 3]],
])('the edge scores of %s', (_, plan, truth, [edgePrecision, edgeRecall, edgeF1]) => {
  expect(scoreEdges(graph(plan), graph(truth))).toEqual({ edgePrecision, edgeRecall, edgeF1 });
});

test('an edge runs from the prerequisite', () => {
  const units = Object.entries({ a: [], b: ['a'] }).map(([id, needs]) => ({ id, needs }));
  expect(graphOfUnits(units)).toEqual(graph('a>b'));
});
