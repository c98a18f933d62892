import assert from 'node:assert/strict';
import { test } from 'node:test';
import { format } from '../src/formatter.js';

test('tidies spacing and parentheses', () => {
  assert.equal(format('  let  x=(1+2)*(3) '), 'let x = (1 + 2) * 3');
});

test('keeps comments and blank lines', () => {
  assert.equal(format('  # Areas\n\npi*r^2# a circle \n'), '# Areas\n\npi * r ^ 2  # a circle\n');
});

test('leaves a broken line as it was', () => {
  assert.equal(format('1+1\n 2 +* 2 \n3+3'), '1 + 1\n 2 +* 2 \n3 + 3');
});

test('changes nothing in a tidy program', () => {
  const tidy = 'fn f(n) = if n < 2 then 1 else n * f(n - 1)\n(-2) ^ f(3)  # even';
  assert.equal(format(tidy), tidy);
});
