import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callBuiltin, CONSTANTS } from '../src/builtins.js';
import { mistake } from './helpers.js';

test('knows pi and e', () => {
  assert.deepEqual(CONSTANTS, { pi: Math.PI, e: Math.E });
});

test('computes each function', () => {
  assert.equal(callBuiltin('abs', [-3]), 3);
  assert.equal(callBuiltin('floor', [2.7]), 2);
  assert.equal(callBuiltin('round', [2.7]), 3);
  assert.equal(callBuiltin('sqrt', [81]), 9);
  assert.equal(callBuiltin('min', [4, 5]), 4);
  assert.equal(callBuiltin('max', [4, 5]), 5);
});

test('counts arguments', () => {
  assert.throws(() => callBuiltin('abs', [1, 2], 3), mistake('abs takes 1 argument', 3));
  assert.throws(() => callBuiltin('max', [1], 3), mistake('max takes 2 arguments', 3));
});

test('refuses an unknown function', () => {
  assert.throws(() => callBuiltin('toString', [], 5), mistake('unknown function "toString"', 5));
});

test('refuses the root of a negative number', () => {
  assert.throws(() => callBuiltin('sqrt', [-1], 2), mistake('sqrt is not defined there', 2));
});
