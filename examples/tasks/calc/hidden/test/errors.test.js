import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CalcError, explain } from '../src/errors.js';

test('carries a message and a position', () => {
  const error = new CalcError('oops', 4);
  assert.ok(error instanceof Error);
  assert.deepEqual([error.name, error.message, error.pos], ['CalcError', 'oops', 4]);
});

test('points a caret at the position', () => {
  assert.equal(explain(new CalcError('oops', 4), '1 + x'), '1:5: oops\n1 + x\n    ^');
});

test('points past the end of a numbered line', () => {
  assert.equal(explain(new CalcError('oops', 3), '1 +', 12), '12:4: oops\n1 +\n   ^');
});

test('keeps the caret in line after a tab', () => {
  assert.equal(explain(new CalcError('oops', 2), '\t-x'), '1:3: oops\n\t-x\n\t ^');
});
