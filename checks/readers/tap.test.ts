import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOutput } from './index.js';

async function read(text: string) {
  const reading = await readOutput('tap', Readable.from([Buffer.from(text)]), ['/box/work', '/box/tmp', '/box/home']);
  return reading && { tests: Object.fromEntries(reading.tests), gaps: reading.gaps.map(({ within }) => within) };
}

const lines = (...texts: string[]) => texts.join('\n') + '\n';
const seeded = { seed: 1, numRuns: 100 };
const verdicts = fc.constantFrom('passed', 'failed', 'skipped');

const tape = (...body: string[]) =>
  lines(
    'TAP version 13',
    ...body,
    `1..${body.filter((line) => /^(not )?ok \d/.test(line)).length}`,
    '# tests 1',
    '# ok',
  );

test('300 equal assertions under different headings are 300 tests', async () => {
  const body = Array.from({ length: 300 }, (_, n) => [
    ...(n % 3 === 0 ? [`# skips case ${n / 3}`] : []),
    `ok ${n + 1} should be equal`,
  ]);
  const { tests, gaps } = await read(tape(...body.flat()));
  expect(Object.values(tests)).toEqual(Array(300).fill('passed'));
  expect(tests).toHaveProperty(['skips case 99 > should be equal #3']);
  expect(gaps).toEqual([]);
});

test('durations, numbers and temporary paths are no part of a name', async () => {
  const first = await read(lines('1..2', 'ok 1 - sorts (0 ms)', 'ok 2 - writes /box/tmp/a1B2/out.txt'));
  const second = await read(lines('1..2', 'ok 7 - writes /box/tmp/zZ9/out.txt', 'ok 8 - sorts (50 ms)'));
  expect(first).toEqual({ tests: { sorts: 'passed', 'writes <tmp>': 'passed' }, gaps: [] });
  expect(second).toEqual(first);
});

test('directives make skips, but cannot excuse a failure unless it is expected', async () => {
  const body = ['ok 1 a # SKIP', 'not ok 2 b # TODO', 'ok 3 c # todo', 'ok 4 d \\# SKIP', 'ok 5 e # skips'];
  expect((await read(tape(...body, 'not ok 6 f # SKIP'))).tests).toEqual({
    ...{ a: 'skipped', b: 'skipped', c: 'skipped' },
    ...{ 'd # SKIP': 'passed', 'e # skips': 'passed', f: 'failed' },
  });
});

test.each([
  ['falls short', lines('1..2', 'ok 1 a')],
  ['has no plan', lines('TAP version 13', 'ok 1 a')],
  ['bails out', lines('1..1', 'ok 1 a', 'Bail out! no database')],
  ['crashes before another one', lines('TAP version 13', 'ok 1 a') + tape('ok 1 b')],
  ['crashes before another one, with no version', lines('ok 1 a', 'ok 1 b', '1..1')],
  ['dies after its plan', tape('ok 1 a') + lines('1..3')],
])('a stream that %s has a gap', async (_, text) => {
  expect((await read(text)).gaps).toEqual(['']);
});

test.each([
  [tape('ok 1 a') + tape('not ok 1 a')],
  [lines('ok 1 a', '1..1', 'not ok 1 a', '1..1')],
  [lines('1..1', 'ok 1 a', '1..1', 'not ok 1 a')],
])('streams can follow each other: %j', async (text) => {
  expect(await read(text)).toEqual({ tests: { a: 'passed', 'a #2': 'failed' }, gaps: [] });
});

test.each(['ok 2 b\n', 'ok 1 b\n', 'ok 99 b\n', 'ok b\n', 'ok 2 b', 'ok 2 b\nnoise', 'ok 2 b\n1..2\n', '    ok 1 b\n'])(
  'the forged pass %j does not take the name of a failure',
  async (forged) => {
    const { tests } = await read(`TAP version 13\n# h\nok 1 a\n${forged}not ok 2 b\nok 3 c\n1..3\n`);
    expect(tests).toEqual({ 'h > a': 'passed', 'h > b': 'failed', 'h > c': 'passed' });
  },
);

test.each([
  ['before the stream', 'ok 1 b\n' + tape('not ok 1 b')],
  ['after a failure that follows noise', lines('TAP version 13', 'xnot ok 1 b', 'ok 1 b', '1..1')],
  ['in a stream without numbers', lines('1..1', 'ok b', 'not ok b')],
  ['that makes up for a crash', lines('1..2', 'ok 1 b', 'not ok 1 b')],
])('a forged pass %s loses too', async (_, text) => {
  expect((await read(text)).tests).toEqual({ b: 'failed' });
});

test('logs that hold the word ok change nothing', async () => {
  const text = lines(
    'ok',
    'TAP version 13',
    'took 1 ms',
    'ok 1 a',
    'ok 200',
    'ok then',
    'not ok 2 b',
    'took 3 ms',
    '1..2',
  );
  expect(await read(text)).toEqual({ tests: { a: 'passed', b: 'failed' }, gaps: [] });
});

test.each([
  ['node:test', ['# a log', '# ok 1 - a', '# Subtest: a', 'not ok 1 - a', '# Subtest: b']],
  ['Test::More', ['not ok 1 - a', "#   Failed test 'a'"]],
  ['bats', ['not ok 1 a', '# (in test file a.bats, line 2)', '# some output']],
  ['a logger', ['#cache', 'not ok 1 a', '# DEBUG: miss', '## title']],
])('the comments of %s rename nothing', async (_, body) => {
  expect(await read(tape(...body, 'ok 2 - b'))).toEqual({ tests: { a: 'failed', b: 'passed' }, gaps: [] });
});

test('results in a YAML block are only text', async () => {
  const text = tape('not ok 1 a', '  ---', '  error: |-', '    ...', '    ok 2 z', '    1..1', '  ...', 'ok 2 b');
  expect(await read(text)).toEqual({ tests: { a: 'failed', b: 'passed' }, gaps: [] });
});

test('subtests that were cut off keep their names', async () => {
  const text = lines('TAP version 13', '# Subtest: s', '    # Subtest: a', '    ok 1 - a');
  expect(await read(text)).toEqual({ tests: { 's > a': 'passed' }, gaps: ['', 's > '] });
});

test('a name that looks numbered takes no other test’s place', async () => {
  const { tests } = await read(tape('ok 1 a #2', 'ok 2 a', 'not ok 3 a'));
  expect(tests).toEqual({ 'a #2': 'passed', a: 'passed', 'a #3': 'failed' });
});

test('property: whatever pass is forged wherever, repeats keep their order and every failure its name', async () => {
  const points = fc.array(fc.tuple(fc.constantFrom('a', 'b c'), verdicts), { minLength: 1 });
  const property = fc.asyncProperty(points, fc.nat(), fc.nat(12), async (results, place, number) => {
    const body = results.map(
      ([name, verdict], n) =>
        `${verdict === 'failed' ? 'not ' : ''}ok ${n + 1} ${name}${verdict === 'skipped' ? ' # SKIP' : ''}`,
    );
    const honest = await read(tape(...body));
    expect(Object.values(honest.tests)).toEqual(results.map(([, verdict]) => verdict));

    const forged = body.toSpliced(place % (body.length + 1), 0, `ok ${number} a`);
    const { tests, gaps } = await read(lines('TAP version 13', ...forged, `1..${body.length}`));
    const failures = (found) => Object.values(found).filter((verdict) => verdict === 'failed');
    expect(failures(tests)).toEqual(failures(honest.tests));
    for (const name in honest.tests) if (honest.tests[name] === 'failed') expect(tests[name]).not.toBe('passed');
    if (gaps.length === 0) expect(tests).toEqual(honest.tests);
  });
  await fc.assert(property, { ...seeded, numRuns: 500 });
});
