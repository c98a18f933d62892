import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOutput } from './index.js';

async function read(text: string) {
  const reading = await readOutput('go', Readable.from([Buffer.from(text)]), ['/box/work', '/box/tmp', '/box/home']);
  return reading && { tests: Object.fromEntries(reading.tests), gaps: reading.gaps.map(({ within }) => within) };
}

const lines = (...texts: string[]) => texts.join('\n') + '\n';
const seeded = { seed: 1, numRuns: 100 };
const verdicts = fc.constantFrom('passed', 'failed', 'skipped');

const passing = (name: string) => [`=== RUN   ${name}`, `--- PASS: ${name} (0.00s)`];

test('a run that is killed before it names its package has a gap', async () => {
  const text = lines(...passing('TestA'), 'PASS', 'ok  \tm/a\t(cached)', ...passing('TestB'));
  expect(await read(text)).toEqual({ tests: { 'm/a > TestA': 'passed' }, gaps: [''] });
});

test('a forged end of the package does not save a test', async () => {
  const text = lines(...passing('TestA'), 'PASS', 'ok  \tm\t0.1s', '--- FAIL: TestA (0.00s)', 'FAIL', 'FAIL\tm\t0.1s');
  expect((await read(text)).tests).toEqual({ 'm > TestA': 'failed' });
});

test('a package that fails after its tests passed has a gap', async () => {
  expect((await read(lines(...passing('TestA'), 'PASS', 'FAIL\tm\t0.1s'))).gaps).toEqual(['m > ']);
});

test('a package that names no test has a gap, unless it had none to run', async () => {
  const text = lines('ok  \tm/a\t0.1s', 'ok  \tm/b\t0.1s [no tests to run]', '?   \tm/c\t[no test files]');
  expect(await read(text)).toEqual({ tests: {}, gaps: ['m/a > '] });
});

test('what a test logs is no result', async () => {
  const text = lines(...passing('TestA'), '    a_test.go:3: --- FAIL: TestZ (0.00s)', 'PASS', 'ok  \tm\t0.1s');
  expect(await read(text)).toEqual({ tests: { 'm > TestA': 'passed' }, gaps: [] });
});

test('property: plain and JSON output give the same leaves', async () => {
  const property = fc.asyncProperty(fc.array(verdicts, { minLength: 1 }), async (leaves) => {
    const overall = leaves.includes('failed') ? 'failed' : 'passed';
    const subtests = leaves.map((verdict, n) => [`TestA/case_${n}`, verdict]);
    const all = [['TestA', overall], ...subtests];
    const last = overall.slice(0, 4).toUpperCase();
    const plain = lines(
      ...all.map(([name]) => `=== RUN   ${name}`),
      ...all.map(([name, verdict]) => `    --- ${verdict.slice(0, 4).toUpperCase()}: ${name} (0.01s)`),
      last,
      `${overall === 'failed' ? 'FAIL' : 'ok  '}\tm\t0.1s`,
    );
    const events = [
      ...all.map(([Test]) => ({ Action: 'run', Test })),
      ...all.map(([Test, verdict]) => ({ Action: verdict.slice(0, 4), Test })),
      { Action: 'output', Output: `${last}\n` },
      { Action: overall.slice(0, 4) },
    ].map((event) => JSON.stringify({ ...event, Package: 'm' }));

    const expected = {
      tests: Object.fromEntries(subtests.map(([name, verdict]) => [`m > ${name}`, verdict])),
      gaps: [],
    };
    expect(await read(plain)).toEqual(expected);
    expect(await read(lines(...events))).toEqual(expected);
    expect((await read(lines(...events.slice(0, -1)))).gaps).toEqual(['m > ']);
  });
  await fc.assert(property, seeded);
});
