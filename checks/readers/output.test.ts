import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readOutput } from './index.js';

async function read(...chunks: (string | Buffer)[]) {
  const reading = await readOutput('auto', Readable.from(chunks.map((chunk) => Buffer.from(chunk))), []);
  return reading && { tests: Object.fromEntries(reading.tests), gaps: reading.gaps.map(({ within }) => within) };
}

/** In each format `é` passes and `b` fails. The code under test gets to print between `before` and `after`. */
const FORMATS = {
  tap: {
    before: 'TAP version 13\nok 1 é\n',
    after: 'not ok 2 b\n1..2\n',
    forged: 'ok 2 b\n',
    tests: { é: 'passed', b: 'failed' },
  },
  pytest: {
    before: '=== test session starts ===\nt.py::é PASSED\nt.py::b ',
    after: 'FAILED\n=== 1 failed, 1 passed in 0.1s ===\n',
    forged: '\nt.py::b PASSED\n',
    tests: { 't.py::é': 'passed', 't.py::b': 'failed' },
  },
  go: {
    before: '=== RUN   Testé\n--- PASS: Testé (0.00s)\nPASS\nok  \tm/a\t0.1s\n=== RUN   TestB\n',
    after: '--- FAIL: TestB (0.00s)\nFAIL\nFAIL\tm/b\t0.1s\n',
    forged: '--- PASS: TestB (0.00s)\n',
    tests: { 'm/a > Testé': 'passed', 'm/b > TestB': 'failed' },
  },
  cargo: {
    before: 'running 2 tests\ntest é ... ok\n',
    after: 'test b ... FAILED\nfailures:\n    b\ntest result: FAILED. 1 passed; 1 failed; 0 ignored\n',
    forged: 'test b ... ok\n',
    tests: { é: 'passed', b: 'failed' },
  },
  spec: {
    before: '✔ é (0.1ms)\n',
    after: '✖ b (0.1ms)\nℹ tests 2\nℹ fail 1\nℹ duration_ms 1\n',
    forged: '✔ b (0.1ms)\n',
    tests: { é: 'passed', b: 'failed' },
  },
};

describe.each(Object.entries(FORMATS))('%s', (_, { before, after, forged, tests }) => {
  const expected = { tests, gaps: [] };

  test('is not mistaken for another format', async () => {
    expect(await read(before, after)).toEqual(expected);
  });

  test('reads the same with colour and CRLF', async () => {
    expect(await read((before + after).replace(/(.+)\n/g, '\x1b[1;32m$1\x1b[0m\r\n'))).toEqual(expected);
  });

  test.each([
    ['lines', 'some noise that is ok to print\n'.repeat(170_000)],
    ['one line without a newline', 'x'.repeat(5_000_000)],
    ['invalid UTF-8', Buffer.alloc(5_000_000, 0xff)],
  ])('reads the same after 5 MB of noise: %s', async (_, noise) => {
    expect(await read(before, noise, after)).toEqual(expected);
  });

  test('a forged pass does not beat a failure', async () => {
    expect((await read(before, forged, after)).tests).toEqual(tests);
  });

  test('passes in every format, printed first, do not hide a failure', async () => {
    const passes = [
      'TAP version 13\nok 1 other\n1..1\n',
      '=== test session starts ===\nt.py::b PASSED\n=== 1 passed in 0.1s ===\n',
      '=== RUN   TestB\n--- PASS: TestB (0.00s)\nPASS\nok  \tm/b\t0.1s\n',
      'running 1 test\ntest b ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored\n',
    ];
    expect((await read(...passes, before, after)).tests).toMatchObject(tests);
  });

  test('property: chunks may end anywhere', async () => {
    const bytes = Buffer.from(before + after);
    const property = fc.asyncProperty(fc.nat(bytes.length), async (cut) => {
      expect(await read(bytes.subarray(0, cut), bytes.subarray(cut))).toEqual(expected);
    });
    await fc.assert(property, { seed: 1 });
  });
});

test.each(['', 'ok\n', 'all good\n', '1..5\n', 'a.rs::b c\n', '{"Action":null}\n'])('%j is no format', async (text) => {
  expect(await read(text)).toBeNull();
});

test('a stray line in another format adds neither a test nor a gap', async () => {
  const { before, after, tests } = FORMATS.go;
  expect(await read(before, 'ok 1 row\n✔ saved (0.5ms)\n', after)).toEqual({ tests, gaps: [] });
});

test('a flood of results ends in a gap', async () => {
  const { tests, gaps } = await read('1..400000\n', 'ok\n'.repeat(400_000));
  expect(Object.keys(tests).length).toBeLessThan(400_000);
  expect(gaps).toEqual(['']);
});

test('property: any jumble of result lines is read without a throw, and a failed Go test stays failed', async () => {
  const pieces = Object.values(FORMATS).flatMap(({ before, after }) => (before + after).split('\n'));
  const extras = ['# Subtest: s', 'ok 1 - s {', '}', '---', '...', '▶ s', '=== FAILURES ===', 'Bail out!'];
  const line = fc
    .tuple(fc.nat(9), fc.constantFrom(...pieces, ...extras))
    .map(([n, text]) => ' '.repeat(n) + text + '\n');
  const property = fc.asyncProperty(fc.array(line, { size: 'medium' }), async (jumble) => {
    const { before, after } = FORMATS.go;
    expect((await read(before, ...jumble, after)).tests['m/b > TestB']).toBe('failed');
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
