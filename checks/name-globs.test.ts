import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameTest } from './name-globs.js';

test.each([
  [['tests/*'], 'tests/deep/a.py::x', true],
  [['add'], 'adds', false],
  [['x[1-2]'], 'x[1-2]', true],
  [['x[1-2]'], 'x1', false],
  [['**/add.js > *'], 'add.js > sums', true],
  [['**/add.js > *'], 'a/b/add.js > sums', true],
  [['**/add.js > *'], 'a/readd.js > sums', false],
  [['*', '!*slow*'], 'a slow one', false],
  [['*', '!*slow*', '*one'], 'a slow one', true],
  [['\\!x'], '!x', true],
  [[], 'x', false],
])('%j against %j is %s', (globs, name, fits) => {
  expect(nameTest(globs)(name)).toBe(fits);
});

test('a glob fits the names that its regular expression does', () => {
  const meanings = {
    a: 'a',
    '/': '/',
    '🙂': '🙂',
    '?': '.',
    '*a': '.*a',
    '*🙂': '.*🙂',
    '**/': '(.*/)?',
    '\\*': '\\*',
  };
  const globs = fc.array(fc.constantFrom(...Object.keys(meanings)), { maxLength: 4 });
  const names = fc.string({ unit: fc.constantFrom('a', 'a', '/', '🙂', '*', '\n'), maxLength: 5 });
  const agrees = (parts, name) => {
    const expression = new RegExp(`^${parts.map((part) => meanings[part]).join('')}$`, 'su');
    expect(nameTest([parts.join('')])(name)).toBe(expression.test(name));
  };
  fc.assert(fc.property(globs, names, agrees), { seed: 1, numRuns: 3000 });
});

test('many stars do not make a long name take for ever', () => {
  expect(nameTest([`${'*a'.repeat(30)}b`])('a'.repeat(5000))).toBe(false);
});

test('many optional folders do not take for ever', () => {
  const fits = nameTest([`${'a/**/'.repeat(40)}b`]);
  expect([`${'a/'.repeat(200)}b`, `${'a/'.repeat(200)}c`, `${'a/'.repeat(39)}b`].map(fits)).toEqual([
    true,
    false,
    false,
  ]);
});
