import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tokenize } from '../src/lexer.js';
import { mistake } from './helpers.js';

const tokens = (line) => tokenize(line).slice(0, -1);
const texts = (line) => tokens(line).map((token) => token.text);
const types = (line) => tokens(line).map((token) => token.type);

test('reads whole numbers and fractions', () => {
  assert.deepEqual(texts('42 3.14'), ['42', '3.14']);
  assert.deepEqual(types('42 3.14'), ['number', 'number']);
});

test('reads 1e3', () => {
  assert.deepEqual(texts('1e3 2.5E-2 1e+6'), ['1e3', '2.5E-2', '1e+6']);
  assert.deepEqual(types('1e3'), ['number']);
});

test('tells keywords from names', () => {
  assert.deepEqual(types('let letter if _if2'), ['keyword', 'name', 'keyword', 'name']);
});

test('takes the longest symbol', () => {
  assert.deepEqual(texts('a<=-b==(c!=d)'), ['a', '<=', '-', 'b', '==', '(', 'c', '!=', 'd', ')']);
});

test('gives positions, and skips comments', () => {
  assert.deepEqual(tokenize(' x + 12 # why?'), [
    { type: 'name', text: 'x', pos: 1 },
    { type: 'symbol', text: '+', pos: 3 },
    { type: 'number', text: '12', pos: 5 },
    { type: 'end', text: '', pos: 14 },
  ]);
});

test('refuses a stray character', () => {
  assert.throws(() => tokenize('1 $ 2'), mistake('unexpected character "$"', 2));
});
