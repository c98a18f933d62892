import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../src/runner.js';

test('collects the value of each expression', () => {
  assert.deepEqual(run('1 + 2 * 3\n\n# a comment\nlet x = 4\nx - 4'), { values: [7, 0], error: null });
});

test('works out compound interest', () => {
  const program = [
    'let rate = 0.05',
    'fn grow(sum, years) = if years == 0 then sum else grow(sum * (1 + rate), years - 1)',
    'round(grow(1000, 10))',
  ];
  assert.deepEqual(run(program.join('\n')), { values: [1629], error: null });
});

test('stops at the first mistake', () => {
  assert.deepEqual(run('1\n\n2 / 0\n3'), { values: [1], error: '3:3: division by zero\n2 / 0\n  ^' });
});

test('explains a syntax error', () => {
  assert.deepEqual(run('1\n2 +'), { values: [1], error: '2:4: unexpected end of line\n2 +\n   ^' });
});

test('starts each program afresh', () => {
  run('let x = 1');
  assert.equal(run('x').error, '1:1: unknown name "x"\nx\n^');
});
