import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOutput } from './index.js';

async function read(text: string) {
  const reading = await readOutput('auto', Readable.from([Buffer.from(text)]), ['/box/work', '/box/tmp', '/box/home']);
  return reading && { tests: Object.fromEntries(reading.tests), gaps: reading.gaps.map(({ within }) => within) };
}

const lines = (...texts: string[]) => texts.join('\n') + '\n';
const seeded = { seed: 1, numRuns: 100 };
const verdicts = fc.constantFrom('passed', 'failed', 'skipped');

const totals = (tests: number, suites: number, fail: number) =>
  lines(`ℹ tests ${tests}`, `ℹ suites ${suites}`, `ℹ fail ${fail}`, 'ℹ duration_ms 1.5');

test('reads Node 24, and a second run after the first one’s recap', async () => {
  const first = lines('▶ s', '  ⚠ later (0.4ms) # TODO', '  ✖ a (0.4ms)', '✖ s (1.1ms)', '✔ empty.js (9.1ms)');
  const recap = lines('✖ failing tests:', 'test at a.js:3:1', '✖ a (0.4ms)', '  ✔ z (1.1ms)');
  expect(await read(first + totals(3, 1, 1) + recap + lines('✔ two', 'lines (0.1ms)') + totals(1, 0, 0))).toEqual({
    tests: { 's > later': 'skipped', 's > a': 'failed', 'two lines': 'passed' },
    gaps: [],
  });
});

test('a run without totals, or with a failure that only they show, has a gap', async () => {
  expect(await read('✔ a (0.4ms)\n')).toEqual({ tests: { a: 'passed' }, gaps: [''] });
  expect((await read('✔ a✖ a (0.4ms)\n' + totals(1, 0, 1))).gaps).toEqual(['']);
});

test('an empty suite is not a passing test', async () => {
  expect((await read('✔ s (0.4ms)\n' + totals(0, 1, 0))).tests).toEqual({});
});

test('the ticks of other runners are not recognised', async () => {
  expect(await read(lines('✔ adds (12ms)', '1 passing (20ms)'))).toBeNull();
});

test('property: leaves are named by their suites, at any depth', async () => {
  const marks = { passed: '✔', failed: '✖', skipped: '﹣' };
  const property = fc.asyncProperty(fc.array(fc.tuple(verdicts, fc.nat(3)), { minLength: 1 }), async (results) => {
    const body = results.flatMap(([verdict, depth], n) => {
      const indents = Array.from({ length: depth }, (_, level) => '  '.repeat(level));
      return [
        ...indents.map((indent) => `${indent}▶ s`),
        `${'  '.repeat(depth)}${marks[verdict]} s${n} (0.1ms)`,
        ...indents.toReversed().map((indent) => `${indent}${verdict === 'failed' ? '✖' : '✔'} s (0.2ms)`),
      ];
    });
    const suites = results.reduce((sum, [, depth]) => sum + depth, 0);
    const expected = results.map(([verdict, depth], n) => [`${'s > '.repeat(depth)}s${n}`, verdict]);
    const failures = results.filter(([verdict]) => verdict === 'failed').length;
    const reading = await read(lines(...body) + totals(results.length, suites, failures));
    expect(reading).toEqual({ tests: Object.fromEntries(expected), gaps: [] });
  });
  await fc.assert(property, seeded);
});
