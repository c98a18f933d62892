import { expect, test } from 'vitest';
import { foldUntested } from './fold.js';

const unit = (id, ...needs) => ({ id, needs, tested: id === id.toUpperCase() });
const units = [unit('A'), unit('x', 'A', 'y'), unit('y', 'x'), unit('B', 'y'), unit('C', 'A', 'x', 'B')];

test('a large graph keeps its tested units, and what each needs through the others, cycles included', () => {
  expect(foldUntested(units, 4).map(({ id, needs, through }) => [id, needs, through])).toEqual([
    ['A', [], []],
    ['B', [], ['A']],
    ['C', ['A', 'B'], []],
  ]);
  expect(foldUntested(units)).toHaveLength(5);
});
