import { expect, test } from 'vitest';
import { answersOf } from './answers.js';

test('a hidden file that tests nothing is no secret', () => {
  const hidden = new Map(
    Object.entries({ 'tests/example.py': 'def coerce(a): return a  # As it is.', 'tests/cases.py': 'assert f(1)' }),
  );
  expect(answersOf({ units: [], base: new Map(), hidden }).map(({ name }) => name)).toEqual(['tests/cases.py']);
});
