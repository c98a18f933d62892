import { expect, test } from 'vitest';
import { Edges } from './edges.js';

test('a long chain is searched and layered, beside a unit that is on its own', () => {
  const length = 20_000;
  const edges = new Edges(length + 1);
  for (let to = 1; to < length; to++) edges.add({ from: to - 1, to, evidence: { kind: 'overlap', file: 'f' } });
  const { isAncestor, isUnordered } = edges.orderAround(1);
  expect([0, 1, length - 1, length].map(isAncestor)).toEqual([true, false, false, false]);
  expect([0, 1, length - 1, length].map(isUnordered)).toEqual([false, false, false, true]);
  expect(edges.withAncestors([length - 1]).size).toBe(length);
  expect(edges.countLayers()).toBe(length);
});
