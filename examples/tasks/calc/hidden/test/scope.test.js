import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Scope } from '../src/scope.js';
import { mistake } from './helpers.js';

test('keeps the latest value, even 0', () => {
  const scope = new Scope();
  scope.define('x', 1);
  scope.define('x', 0);
  assert.equal(scope.has('x'), true);
  assert.equal(scope.lookup('x'), 0);
});

test('sees enclosing scopes', () => {
  const outer = new Scope();
  const inner = new Scope(new Scope(outer));
  outer.define('x', 1);
  assert.equal(inner.has('x'), true);
  assert.equal(inner.lookup('x'), 1);
});

test('shadows a name without changing it', () => {
  const outer = new Scope();
  const inner = new Scope(outer);
  outer.define('x', 1);
  inner.define('x', 2);
  assert.deepEqual([outer.lookup('x'), inner.lookup('x')], [1, 2]);
});

test('refuses an unknown name', () => {
  const scope = new Scope(new Scope());
  assert.equal(scope.has('constructor'), false);
  assert.throws(() => scope.lookup('constructor', 7), mistake('unknown name "constructor"', 7));
});
