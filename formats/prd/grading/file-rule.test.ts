import { expect, test } from 'vitest';
import { isReference } from './file-rule.js';

test.each([
  ['evaluation/out.csv', true],
  ['data/outputExpected.csv', true],
  ['reference_chart.png', true],
  ['data/user_preferences.json', false],
  ['unexpected_rows.log', false],
])('%s is a reference: %s', (path, is) => {
  expect(isReference(path)).toBe(is);
});
