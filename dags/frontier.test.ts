import fc from 'fast-check';
import { expect, test } from 'vitest';
import { frontierFromPages, pageOf } from './frontier-pages.js';
import { Frontier } from './frontier.js';
import { Graph } from './graph.js';

const chain = (length) => Array.from({ length }, (_, unit) => (unit === 0 ? [] : [unit - 1]));

/** Walks checkpoints that have a mark for each unit: `+` passes, `-` fails and `.` is untested. */
function after(needs, ...checkpoints) {
  const tested = [...checkpoints[0]].map((mark) => mark !== '.');
  const frontier = Frontier.sealed(new Graph(needs), tested);
  for (const [checkpoint, marks] of checkpoints.entries()) frontier.advance(checkpoint, (unit) => marks[unit] === '+');
  return frontier;
}

test.each([
  ['one layer that passes', [[], []], '++', 1],
  ['one layer with a failure', [[], []], '+-', 0],
  ['a failing root', chain(3), '-++', 0],
  ['only the root', chain(3), '+--', 0],
  ['two layers of three', chain(3), '++-', 1 / 2],
  ['an untested layer', chain(4), '+..-', 2 / 3],
  ['an untested top', chain(3), '++.', 1],
  ['a unit with a short and a long path', [[], [0], [1], [0, 2]], '+++-', 2 / 3],
  ['a cycle, which is one layer', [[], [0, 2], [1], [2]], '+++-', 1 / 2],
])('the depth of %s', (_, needs, marks, depth) => {
  expect(after(needs, marks).depth).toBe(depth);
});

test('a released unit stays released when its prerequisite breaks', () => {
  const frontier = after(chain(5), '+----', '-+---');
  const lists = [frontier.regressed(), frontier.held(), frontier.ready(), frontier.sealed()];
  expect(lists).toEqual([[0], [1], [2], [3, 4]]);
});

test('walking a copy leaves the original as it was', () => {
  const frontier = after(chain(2), '--');
  frontier.copy().advance(1, () => true);
  expect(frontier).toEqual(after(chain(2), '--'));
});

test('one checkpoint releases a chain of 100,000 units', () => {
  expect(after(chain(100_000), '+'.repeat(100_000)).held()).toHaveLength(100_000);
});

test('going on from the changed units alone gives what a whole sweep does, in the same order', () => {
  const SIZE = 12;
  const unit = fc.nat(SIZE - 1);
  const each = (item) => fc.array(item, { minLength: SIZE, maxLength: SIZE });
  const graphs = fc
    .tuple(each(fc.array(unit, { maxLength: 3 })), fc.boolean())
    .map(([needs, cyclic]) => new Graph(needs.map((own, at) => own.filter((need) => cyclic || need < at))));
  const flips = fc.array(fc.uniqueArray(unit, { maxLength: 4 }), { maxLength: 12 });
  const agrees = (graph, tested, verdicts, checkpoints) => {
    const [whole, partial] = [Frontier.sealed(graph, tested), Frontier.sealed(graph, tested)];
    for (const frontier of [whole, partial]) frontier.advance(0, (unit) => verdicts[unit]);
    for (const [index, changed] of checkpoints.entries()) {
      for (const unit of changed) verdicts[unit] = !verdicts[unit];
      const [all, some] = [[], []];
      whole.advance(index + 1, (unit) => all.push(unit) && verdicts[unit]);
      partial.advanceFrom(changed, index + 1, (unit) => some.push(unit) && verdicts[unit]);
      expect([partial.units, some]).toEqual([whole.units, all.filter((unit) => some.includes(unit))]);
    }
  };
  const mostlyTrue = each(fc.constantFrom(true, true, false));
  fc.assert(fc.property(graphs, mostlyTrue, mostlyTrue, flips, agrees), { seed: 1, numRuns: 300 });
});

test('a change in a long chain asks only about its neighbourhood', () => {
  const [frontier, asked] = [after(chain(1000), '+'.repeat(1000)), []];
  frontier.advanceFrom([500], 1, (unit) => asked.push(unit) && unit !== 500);
  expect([asked, frontier.regressed()]).toEqual([[500, 501], [500]]);
});

async function throughPages(frontier) {
  const sizes = [];
  const fetch = async (from) => {
    const payload = JSON.stringify(pageOf(frontier, from));
    sizes.push(payload.length);
    return JSON.parse(payload);
  };
  return { copy: await frontierFromPages(await fetch(0), fetch), sizes };
}

test('a frontier comes back from its pages', async () => {
  const frontier = after([[], [0], [1, 3], [2], [3], [4]], '-.----', '+.+---', '-.-+--');
  expect((await throughPages(frontier)).copy).toEqual(frontier);
});

test('100,000 units travel in pages under 2 MB, even if one needs all the others', async () => {
  const needs = chain(100_000);
  needs[99_999] = [...needs.keys()].slice(0, -1);
  const frontier = after(needs, '+'.repeat(60_000).padEnd(100_000, '-'));
  const { copy, sizes } = await throughPages(frontier);
  expect(sizes.length).toBeGreaterThan(1);
  expect(Math.max(...sizes)).toBeLessThan(2_000_000);
  // As text, which is many times faster to compare.
  expect(JSON.stringify([copy.units, copy.graph.needs]) === JSON.stringify([frontier.units, needs])).toBe(true);
});
