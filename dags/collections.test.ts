import { expect, test } from 'vitest';
import { groupBy, occurrences, sumBy } from './collections.js';

test('groups keep the order of their keys and their items', () => {
  expect([...groupBy([3, 2, 5, 4], (number) => number % 2)]).toEqual([
    [1, [3, 5]],
    [0, [2, 4]],
  ]);
});

test('values are counted in the order in which they first occur', () => {
  expect(occurrences('abab_b').join(' ')).toBe('a,2 b,3 _,1');
});

test('the sum of nothing is 0', () => {
  expect([sumBy([], Number), sumBy(['1', '2'], Number)]).toEqual([0, 3]);
});
