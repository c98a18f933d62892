import assert from 'node:assert/strict';
import { test } from 'node:test';
import { print } from '../src/printer.js';
import { binary, call, define, fn, negate, when } from './helpers.js';

test('spaces every form the same way', () => {
  const body = when(binary('a', '<', 'b'), negate('a'), call('max', ['a', 2]));
  assert.equal(print(fn('f', ['a', 'b'], body)), 'fn f(a, b) = if a < b then -a else max(a, 2)');
  assert.equal(print(define('x', 2.5)), 'let x = 2.5');
});

test('puts parentheses around looser operands only', () => {
  assert.equal(print(binary(binary(1, '+', 2), '*', 3)), '(1 + 2) * 3');
  assert.equal(print(binary(1, '+', binary(2, '*', 3))), '1 + 2 * 3');
});

test('respects the side that an operator groups from', () => {
  assert.equal(print(binary(binary(1, '-', 2), '-', binary(3, '-', 4))), '1 - 2 - (3 - 4)');
  assert.equal(print(binary(binary(1, '^', 2), '^', binary(3, '^', 4))), '(1 ^ 2) ^ 3 ^ 4');
});

test('keeps signs and conditionals unambiguous', () => {
  assert.equal(print(negate(binary(2, '^', 2))), '-2 ^ 2');
  assert.equal(print(binary(negate(2), '^', 2)), '(-2) ^ 2');
  assert.equal(print(binary(when('x', 1, 2), '+', 3)), '(if x then 1 else 2) + 3');
});
