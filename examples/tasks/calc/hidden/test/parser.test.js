import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from '../src/parser.js';
import { binary, call, define, fn, mistake, negate, variable, when } from './helpers.js';

test('binds tighter operators first', () => {
  assert.deepEqual(parse('1 < 2 + 3 * 4'), binary(1, '<', binary(2, '+', binary(3, '*', 4, 10), 6), 2));
  assert.deepEqual(parse('(1 + 2) * 3'), binary(binary(1, '+', 2, 3), '*', 3, 8));
});

test('groups from the left, except for powers', () => {
  assert.deepEqual(parse('1 - 2 - 3'), binary(binary(1, '-', 2, 2), '-', 3, 6));
  assert.deepEqual(parse('1 ^ 2 ^ 3'), binary(1, '^', binary(2, '^', 3, 6), 2));
});

test('binds a sign between products and powers', () => {
  assert.deepEqual(parse('-2 * 3'), binary(negate(2), '*', 3, 3));
  assert.deepEqual(parse('-2 ^ -1'), negate(binary(2, '^', negate(1), 3)));
});

test('reads calls and conditionals', () => {
  assert.deepEqual(parse('f(x, g())'), call('f', [variable('x', 2), call('g', [], 5)], 0));
  assert.deepEqual(parse('if 1 then 2 else 3 + 4'), when(1, 2, binary(3, '+', 4, 19)));
});

test('reads definitions and empty lines', () => {
  assert.deepEqual(parse('let x = 2.5'), define('x', 2.5));
  assert.deepEqual(parse('fn first(a, b) = a'), fn('first', ['a', 'b'], variable('a', 17)));
  assert.equal(parse('  # nothing'), null);
});

test('names the token that does not fit', () => {
  assert.throws(() => parse('1 2'), mistake('unexpected "2"', 2));
  assert.throws(() => parse('let if = 1'), mistake('unexpected "if"', 4));
  assert.throws(() => parse('(1 + 2'), mistake('unexpected end of line', 6));
});
