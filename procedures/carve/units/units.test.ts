import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Graph, needsByPosition } from '../../../dags/graph.js';
import { makeUnits } from './index.js';

/** `needs` gives each test's functions. Every function has `lines` lines, and none is a helper. */
function unitsOf(needs, wanted = null, lines = 10) {
  const pieces = [...new Set(Object.values(needs).flat())].map((name, position) => ({
    id: name,
    name,
    position,
    path: 'lib.py',
    code: 'code\n'.repeat(lines),
  }));
  return makeUnits({ pieces, helpers: () => new Map() }, new Map(Object.entries(needs)), {
    wanted,
    testWords: new Set(),
  });
}

test('an edge names a test and the function that it runs, and an implied edge is left out', () => {
  const { units, edges } = unitsOf({
    a: ['readToken'],
    b: ['readToken', 'parse'],
    c: ['readToken', 'parse', 'Doc.show'],
  });
  expect(Object.fromEntries(units.map(({ id, needs }) => [id, needs]))).toEqual({
    'read-token': [],
    parse: ['read-token'],
    'doc-show': ['parse'],
  });
  expect(edges).toContainEqual({ from: 'parse', to: 'doc-show', evidence: [{ test: 'c', function: 'parse' }] });
});

test('a test that needs no function guards the root that seals the fewest units', () => {
  const { units } = unitsOf({ a: ['first'], b: ['first', 'second'], c: ['alone'], version: [] });
  expect(units.filter(({ guards }) => guards.length > 0)).toMatchObject([{ id: 'alone', guards: ['version'] }]);
});

test('the unit with a constructor is named after its class', () => {
  expect(unitsOf({ a: ['LruCache.__init__', 'LruCache.get', 'now'] }).units).toMatchObject([{ id: 'lru-cache' }]);
});

test('functions of one line share a unit', () => {
  expect(unitsOf({ a: ['first'], b: ['second'] }, null, 1).units).toMatchObject([{ functions: ['first', 'second'] }]);
});

test('however groups are merged, each test comes after all that it needs, in no more units than were asked for', () => {
  const needs = fc.dictionary(fc.stringMatching(/^t[a-z]{3}$/), fc.subarray([...'abcdefghij'], { minLength: 1 }), {
    minKeys: 1,
    maxKeys: 15,
  });
  fc.assert(
    fc.property(
      needs,
      fc.option(fc.integer({ min: 1, max: 6 })),
      fc.integer({ min: 1, max: 8 }),
      (needs, wanted, lines) => {
        const { units } = unitsOf(needs, wanted, lines);
        const graph = new Graph(needsByPosition(units));
        expect(units.length).toBeLessThanOrEqual(wanted ?? 10);
        expect(units.flatMap(({ tests }) => tests).sort()).toEqual(Object.keys(needs).sort());
        for (const [at, { tests }] of units.entries()) {
          const built = [at, ...graph.ancestors(at)].flatMap((unit) => units[unit].functions);
          expect(built).toEqual(expect.arrayContaining(tests.flatMap((test) => needs[test])));
        }
      },
    ),
    { seed: 17, numRuns: 200 },
  );
});
