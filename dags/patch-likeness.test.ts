import { expect, test } from 'vitest';
import { patchLikeness } from './patch-likeness.js';

const adding = (path, ...lines) =>
  `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`;

test('an earlier claim inside a claim is no part of its length', () => {
  const gold = adding('b.js', 'one', 'two');
  const earlier = adding('claims/a.diff', ...adding('a.js', 'x', 'y').trimEnd().split('\n'));
  expect(patchLikeness(earlier + gold + earlier, gold, (path) => path.startsWith('claims/'))).toEqual({
    lengthRatio: 1,
    jaccard: 1,
  });
});
