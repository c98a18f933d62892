import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureText } from '../../checks/failure-text.js';
import { sourceOf } from '../../checks/test-source.js';
import { TestIdentities } from './identities.js';

/** Each commit is its test files and its tests' names. Gives the ids of the last one's tests. */
function idsAfter(...commits: [Record<string, string>, string[]][]) {
  let identities = new TestIdentities([]);
  for (const [index, [files, names]] of commits.slice(1).entries()) {
    const [oldFiles, oldNames] = commits[index];
    const sources = (own, others, texts) =>
      new Map(
        own
          .filter((name) => !others.includes(name))
          .map((name) => [name, sourceOf(name, new Map(Object.entries(texts)))]),
      );
    identities = new TestIdentities([identities]);
    identities.match(
      { gone: sources(oldNames, names, oldFiles), arrived: sources(names, oldNames, files) },
      new Map(names.map((name) => [name, 'passed'])),
    );
  }
  return commits.at(-1)[1].flatMap((name) => identities.idsOf(name));
}

const js = (title, call = 'add(1, 2), 3') => `test('${title}', (t) => {\n  t.equal(${call});\n});\n`;
const py = (name, call = 'add(a, 2) == 3') => `@mark\ndef ${name}(a):\n    assert ${call}\n\n`;

test.each([
  [
    'a new title',
    { 'a.js': js('adds') },
    'adds > should be equal',
    { 'a.js': js('sums').replaceAll("'", '"') },
    'sums > should be equal',
  ],
  [
    'a move',
    { 't/test_a.py': py('test_x') },
    't/test_a.py::test_x[1]',
    { 't/u/test_b.py': py('test_x', 'other()') },
    't/u/test_b.py::test_x[1]',
  ],
  [
    'both',
    { 'test_a.py': py('test_x') },
    'test_a.py::test_x[1]',
    { 'test_b.py': py('test_y') },
    'test_b.py::test_y[1]',
  ],
  [
    'a new package',
    { 'a/a_test.go': 'func TestA(t *T) {\n\tcheck(t, 1, 2, 3)\n}' },
    'm/a > TestA/case',
    { 'b/b_test.go': 'func TestB(t *T) {\n\tcheck(t, 1, 2, 3)\n}' },
    'm/b > TestB/case',
  ],
  [
    'a new heading',
    { 'a.js': js('adds') },
    'adds',
    { 'a.js': `describe('calc', () => {\n${js('adds').replace(/^/gm, '  ')}});` },
    'calc > adds',
  ],
  [
    'a file that is the test',
    { 't/adds.sh': 'test $(add 1 2) = 3 # ok' },
    'adds',
    { 't/sums.sh': 'test $(add 1 2) = 3 # ok' },
    'sums',
  ],
])('a test is itself after %s', (_, before, oldName, after, newName) => {
  expect(idsAfter([before, [oldName]], [after, [newName]])).toEqual([oldName]);
});

test('a test that gives way to a different one is not taken for it', () => {
  expect(
    idsAfter([{ 'a.js': js('adds') }, ['adds']], [{ 'a.js': js('adds zero', 'add(0, 0), 0') }, ['adds zero']]),
  ).toEqual(['adds zero']);
  const under = (heading, call) => ({
    'a.js': `describe('${heading}', () => {\n${js('works', call).replace(/^/gm, '  ')}});`,
  });
  expect(idsAfter([under('add'), ['add > works']], [under('neg', 'neg(1), -1'), ['neg > works']])).toEqual([
    'neg > works',
  ]);
});

test('a move may take two commits, and a name may be used again', () => {
  const [old, moved] = [{ 'a.js': js('adds') }, { 'b.js': js('sums') }];
  expect(idsAfter([old, ['adds']], [{}, []], [moved, ['sums']])).toEqual(['adds']);
  expect(idsAfter([old, ['adds']], [{ ...old, ...moved }, ['adds', 'sums']], [moved, ['sums']])).toEqual([
    'adds',
    'sums',
  ]);
  const reused = { ...moved, 'a.js': js('adds', 'add(5, 5), 10') };
  expect(idsAfter([old, ['adds']], [moved, ['sums']], [reused, ['sums', 'adds']])).toEqual(['adds', 'adds (new)']);
});

test.each([
  [
    't/a.py::test_x',
    '___ test_xy ___\nE other\n_____ test_x _____\nE  assert 1 == 2\n=== short ===\nFAILED t/a.py::test_x - assert',
    'E  assert 1 == 2',
  ],
  [
    'm > TestA',
    '=== RUN   TestA\n    a_test.go:5: got 1\n--- FAIL: TestA (0.00s)\n=== RUN   TestB\n  other',
    'a_test.go:5: got 1',
  ],
  ['c > tests::a', 'test tests::a ... FAILED\n---- tests::a stdout ----\nleft: 1\n\nfailures:\n other', 'left: 1'],
  [
    'two > same #2',
    '# one\nnot ok 1 same\n  other\n# two\nok 2 same\nnot ok 3 same\n  actual: 1\n# three',
    'actual: 1',
  ],
  ['pkg > a.test.js > adds', '[failed] b.test.js > adds\nother\n[failed] a.test.js > adds\nexpected 1\n', 'expected 1'],
])('the failure of %s is found in its log', (name, log, wanted) => {
  expect(failureText(log, name)).toContain(wanted);
  expect(failureText(log, name)).not.toContain('other');
});

test('any name can be looked for in any text', () => {
  const text = fc
    .array(fc.constantFrom('a', ' > ', '::', '(', '[', '\\', "'", '\n', '  ', 'def ', 'not ok ', '*', '#', ' #2'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, (name, content) => {
      expect(name).toContain(
        sourceOf(name, new Map([['x.js', content]]))
          ?.rest.split(' > ')
          .at(-1) ?? '',
      );
      expect(content).toContain(failureText(content, name)?.split('\n')[0] ?? '');
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test('a case of pytest is followed when its position shifts', () => {
  const cases = (...files) => files.map((file, at) => `t.py::test[${file}-path${at}]`);
  expect(idsAfter([{}, cases('a.js', 'b.js', 'c.js')], [{}, cases('b.js', 'c.js')])).toEqual(
    cases('a.js', 'b.js', 'c.js').slice(1),
  );
});
