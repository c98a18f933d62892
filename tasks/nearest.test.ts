import { expect, test } from 'vitest';
import { nearest } from './nearest.js';

test.each([
  ['tset', 'test'],
  ['NEED', 'needs'],
  ['timeout', 'testTimeout'],
  ['image', null],
  ['b', null],
  ['', null],
])('%j is nearest to %j', (word, match) => {
  expect(nearest(word, ['a', 'needs', 'test', 'testTimeout', 'ignore'])).toBe(match);
});

test('prefers the closer of two matches', () => {
  expect(nearest('parsers', ['parse', 'parser'])).toBe('parser');
});
