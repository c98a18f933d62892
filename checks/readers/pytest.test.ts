import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOutput } from './index.js';

async function read(text: string) {
  const reading = await readOutput('pytest', Readable.from([Buffer.from(text)]), [
    '/box/work',
    '/box/tmp',
    '/box/home',
  ]);
  return reading && { tests: Object.fromEntries(reading.tests), gaps: reading.gaps.map(({ within }) => within) };
}

const lines = (...texts: string[]) => texts.join('\n') + '\n';
const seeded = { seed: 1, numRuns: 100 };
const verdicts = fc.constantFrom('passed', 'failed', 'skipped');

const START = '===== test session starts =====';
const SUMMARY = '===== short test summary info =====';
const totals = (text: string) => `===== ${text} in 0.01s =====`;

test('ids may hold spaces', async () => {
  const text = lines(START, 'a.py::t[a b] PASSED [ 50%]', 'a.py::t[a c] FAILED [100%]', totals('1 failed, 1 passed'));
  expect(await read(text)).toEqual({ tests: { 'a.py::t[a b]': 'passed', 'a.py::t[a c]': 'failed' }, gaps: [] });
});

test('repeated lines are one test, and its failure wins', async () => {
  const text = lines(START, 'a.py::t ERROR', 'a.py::t PASSED', SUMMARY, 'PASSED a.py::t', totals('1 passed, 1 error'));
  expect(await read(text)).toEqual({ tests: { 'a.py::t': 'failed' }, gaps: [] });
});

test('reads the lines of pytest-xdist', async () => {
  const body = ['a.py::t[a b]', '[gw0] [ 50%] PASSED a.py::t[a b] ', '[gw1] [100%] XFAIL a.py::u '];
  const { tests } = await read(lines(START, ...body, totals('1 passed, 1 xfailed')));
  expect(tests).toEqual({ 'a.py::t[a b]': 'passed', 'a.py::u': 'skipped' });
});

test('ids that differ only in a temporary path stay two tests', async () => {
  const body = ['a.py::t[/box/tmp/x1/a] PASSED', 'a.py::t[/box/tmp/x1/b] FAILED', totals('1 failed, 1 passed')];
  expect((await read(lines(START, ...body))).tests).toEqual({
    'a.py::t[<tmp>]': 'passed',
    'a.py::t[<tmp>] #2': 'failed',
  });
});

test('a session in a test’s captured output is not read', async () => {
  const inner = [START, 'b.py::inner FAILED', SUMMARY, 'FAILED b.py::inner', totals('1 failed')];
  const text = lines(
    START,
    'a.py::t PASSED',
    '=== PASSES ===',
    ...inner,
    SUMMARY,
    'PASSED a.py::t',
    totals('1 passed'),
  );
  expect(await read(text)).toEqual({ tests: { 'a.py::t': 'passed' }, gaps: [] });
});

test.each([
  ['is killed', []],
  ['is interrupted', ['!!!!! KeyboardInterrupt !!!!!', totals('1 passed')]],
  ['counts a failure that it never named', [totals('1 failed, 1 passed')]],
  ['counts a pass that it never named', [totals('2 passed')]],
  ['dies before another one', [START, 'b.py::t PASSED', totals('1 passed')]],
])('a session that %s has a gap', async (_, ending) => {
  expect((await read(lines(START, 'a.py::t PASSED', ...ending))).gaps).toEqual(['']);
});

test('property: any parameter keeps its id and its verdict', async () => {
  const parameter = fc.array(fc.constantFrom('a', ' ', ' - ', '[', ']', 'PASSED', '(', '::', '%'), { maxLength: 6 });
  const results = fc.array(fc.tuple(parameter, verdicts), { minLength: 1 });
  const property = fc.asyncProperty(results, async (generated) => {
    const tests = generated.map(([parts, verdict], n) => [`my dir/a.py::t${n}[${parts.join('')}]`, verdict]);
    const having = (wanted: string) => tests.filter(([, verdict]) => verdict === wanted).map(([id]) => id);
    const text = lines(
      START,
      ...tests.map(([id, verdict]) => `${id} ${verdict.toUpperCase()}   [ 10%]`),
      SUMMARY,
      ...having('passed').map((id) => `PASSED ${id}`),
      ...having('failed').map((id) => `FAILED ${id} - assert [1] - x`),
      totals(`${having('failed').length} failed, ${having('passed').length} passed`),
    );
    expect(await read(text)).toEqual({ tests: Object.fromEntries(tests), gaps: [] });
  });
  await fc.assert(property, { ...seeded, numRuns: 500 });
});
