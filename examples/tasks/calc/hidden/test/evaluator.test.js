import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, globalScope } from '../src/evaluator.js';
import { binary, call, define, fn, mistake, negate, variable, when } from './helpers.js';

/** The value of the last statement, when they all run in one new scope. */
function run(...statements) {
  const scope = globalScope();
  return statements.map((statement) => evaluate(statement, scope)).at(-1);
}

test('applies every operator', () => {
  const results = {
    '+': 9,
    '-': 5,
    '*': 14,
    '/': 3.5,
    '%': 1,
    '^': 49,
    '==': 0,
    '!=': 1,
    '<': 0,
    '<=': 0,
    '>': 1,
    '>=': 1,
  };
  for (const [op, result] of Object.entries(results)) assert.equal(run(binary(7, op, 2)), result, `7 ${op} 2`);
});

test('knows variables, constants and built-in functions', () => {
  assert.equal(run(define('x', 1)), undefined);
  assert.equal(run(define('x', negate('pi')), call('floor', ['x'])), -4);
});

test('evaluates only the branch that it takes', () => {
  assert.equal(run(when(2, 10, 'missing')), 10);
  assert.equal(run(when(0, 'missing', 20)), 20);
});

test('resolves names where a function was defined', () => {
  const inner = fn('inner', [], 'x');
  const outer = fn('outer', ['x'], call('inner', []));
  assert.equal(run(define('x', 1), inner, outer, call('outer', [2])), 1);
  assert.equal(run(fn('abs', ['x'], 42), call('abs', [1])), 42);
});

test('recurses, but not forever', () => {
  const factorial = fn('f', ['n'], when('n', binary('n', '*', call('f', [binary('n', '-', 1)])), 1));
  assert.equal(run(factorial, call('f', [5])), 120);
  assert.throws(() => run(factorial, call('f', [negate(1)], 6)), mistake('too much recursion', 6));
});

test('says where a mistake is', () => {
  const identity = fn('f', ['x'], 'x');
  assert.throws(() => run(binary(1, '%', 0, 2)), mistake('division by zero', 2));
  assert.throws(() => run(variable('x', 3)), mistake('unknown name "x"', 3));
  assert.throws(() => run(identity, call('f', [], 4)), mistake('f takes 1 argument', 4));
  assert.throws(() => run(identity, variable('f', 5)), mistake('"f" is a function', 5));
});
