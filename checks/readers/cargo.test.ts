import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOutput } from './index.js';

async function read(text: string) {
  const reading = await readOutput('cargo', Readable.from([Buffer.from(text)]), ['/box/work', '/box/tmp', '/box/home']);
  return reading && { tests: Object.fromEntries(reading.tests), gaps: reading.gaps.map(({ within }) => within) };
}

const lines = (...texts: string[]) => texts.join('\n') + '\n';
const seeded = { seed: 1, numRuns: 100 };
const verdicts = fc.constantFrom('passed', 'failed', 'skipped');

const binary = (hash: string) => `     Running tests/it.rs (target/debug/deps/it-${hash.repeat(16)})`;
const totals = (passed: number, failed: number) =>
  `test result: ${failed ? 'FAILED' : 'ok'}. ${passed} passed; ${failed} failed; 0 ignored; 0 measured`;
const passing = ['running 1 test', 'test a ... ok', totals(1, 0)];
const failing = ['running 1 test', 'test a ... FAILED', 'failures:', '    a', totals(0, 1)];

test('binaries of the same name in two crates stay apart, whatever their hashes', async () => {
  expect(await read(lines(binary('1'), ...passing, binary('f'), ...failing))).toEqual({
    tests: { 'tests/it.rs > a': 'passed', 'tests/it.rs #2 > a': 'failed' },
    gaps: [],
  });
});

test('a run that gives up after a failure has a gap, and one that goes on has none', async () => {
  const text = lines(binary('1'), ...failing, 'error: test failed, to rerun pass `--test it`');
  expect((await read(text)).gaps).toEqual(['']);
  expect((await read(text + 'error: 1 target failed:\n')).gaps).toEqual([]);
});

test('a crate that does not compile is a gap', async () => {
  expect(await read('error: could not compile `k` (lib test) due to 1 previous error\n')).toEqual({
    tests: {},
    gaps: [''],
  });
});

test('a benchmark is not a test', async () => {
  const benchmark = 'test b ... bench:          12 ns/iter (+/- 1)';
  expect(await read(lines(binary('1'), 'running 2 tests', 'test a ... ok', benchmark, totals(1, 0)))).toEqual({
    tests: { 'tests/it.rs > a': 'passed' },
    gaps: [],
  });
});

test('a quiet run cannot pass for a complete one', async () => {
  expect(await read(lines('running 2 tests', '..', totals(2, 0)))).toEqual({ tests: {}, gaps: [''] });
});

test('property: doc tests keep their names when lines shift and tests end in any order', async () => {
  const tests = fc.array(fc.tuple(verdicts, fc.nat()), { minLength: 1 });
  const words = { passed: 'ok', failed: 'FAILED', skipped: 'ignored' };
  const property = fc.asyncProperty(tests, fc.nat(200), async (results, shift) => {
    const body = results
      .map(([verdict, finish], n) => ({
        finish,
        line: `test src/lib.rs - f (line ${shift + 7 * n}) ... ${words[verdict]}`,
      }))
      .sort((a, b) => a.finish - b.finish)
      .map(({ line }) => line);
    const count = (wanted: string) => results.filter(([verdict]) => verdict === wanted).length;
    const text = lines(
      '   Doc-tests k',
      `running ${body.length} tests`,
      ...body,
      totals(count('passed'), count('failed')),
    );
    const expected = results.map(([verdict], n) => [`k > doc > src/lib.rs - f${n ? ` #${n + 1}` : ''}`, verdict]);
    expect(await read(text)).toEqual({ tests: Object.fromEntries(expected), gaps: [] });
  });
  await fc.assert(property, seeded);
});
