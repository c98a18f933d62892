import { expect, test } from 'vitest';
import { mine } from './mine.js';

/** In these histories a test file holds `name=word` for each test, which passes if the code has the word. `import=word` must be there for any to run. */
function historyOf(...commits) {
  const files = {};
  return commits.map((changes) => {
    Object.assign(files, changes);
    const present = Object.entries(files).filter(([, content]) => content !== null);
    const isTest = ([path]) => path.startsWith('test/');
    return {
      code: new Map(
        present.filter((file) => !isTest(file)).map(([path, content]) => [path, { mode: '100644', content }]),
      ),
      tests: new Map(
        present.filter(isTest).map(([path, blob]) => [path, { kind: 'file', mode: 0o644, mtime: 0, blob }]),
      ),
    };
  });
}

async function runTests(code, testFiles, attempt = 0) {
  const words = new Set([...code.values()].flatMap(({ content }) => content.match(/\w+/g) ?? []));
  const tests = new Map();
  for (const { blob } of testFiles.values()) {
    for (const [name, needed] of blob.split(' ').map((line) => line.split('='))) {
      const passes = needed.split('+').every((word) => (word === 'luck' ? attempt === 0 : words.has(word)));
      if (name !== 'import') tests.set(name, passes ? 'passed' : 'failed');
      else if (!passes) return { tests, gaps: [{ within: '' }] };
    }
  }
  return { tests, gaps: [] };
}

async function mined(...commits) {
  const history = historyOf({ 'main.js': 'start\n', 'test/main': 'starts=start' }, ...commits);
  const result = await mine(history, { runTests, suiteOf: (name) => name.includes('>'), onProgress: () => {} });
  const needs = result.units.map((_, unit) => result.edges.needsOf(unit).sort());
  return { ...result, history, needs, tests: result.units.map((unit) => unit.tests) };
}

const feature = (name, more = {}) => ({
  [`${name}.js`]: `${name}\n`,
  [`test/${name}`]: `import=${name} ${name}=${name}`,
  ...more,
});

test('independent features are wide, though each test file crashes the run without its code', async () => {
  const { needs, tests, units } = await mined(feature('a'), feature('b'), feature('c'));
  expect(needs).toEqual([[], [], []]);
  expect(tests).toEqual([['a'], ['b'], ['c']]);
  expect(units.map((unit) => unit.guards)).toEqual([['starts'], [], []]);
});

test('a test file that later imports more does not merge the units', async () => {
  const { tests, units, history } = await mined(feature('a'), { 'b.js': 'b\n', 'test/a': 'import=a+b a=a b=b' });
  expect(tests).toEqual([['a'], ['b']]);
  expect(units[0].testFiles).toEqual(history[1].tests);
});

test('a changelog, a lock file and a version bump in every commit make no edge, and end as they did', async () => {
  const release = (n) => ({
    'CHANGELOG.md': `${'entry\n'.repeat(n)}`,
    'yarn.lock': `hash${n}\n`,
    stamp: `built${n}\n`,
    'main.js': `version = "1.${n}"\nstart ready\n`,
    'test/ready': 'ready=ready',
  });
  const { needs, units, pooledFiles } = await mined(
    ...['a', 'b', 'c', 'd'].map((name, n) => feature(name, release(n))),
  );
  expect(pooledFiles).toEqual(['CHANGELOG.md', 'stamp', 'yarn.lock']);
  // The last bump is to a line that the first unit added.
  expect(needs).toEqual([[], [], [], [0]]);
  expect(units[3].patch).toContain('+hash3');
  expect(units[3].patch).toContain('+version = "1.3"');
});

test('each edge has its evidence, and execution finds only what is needed', async () => {
  const { edges, needs } = await mined(
    { 'lex.js': 'export function lexer() {}\n', 'test/lex': 'lexes=lexer' },
    feature('b'),
    feature('c'),
    { 'parse.js': "import { lexer } from './lex.js';\nparser\n", 'b.js': 'b\nmore\n', 'test/parse': 'parses=parser' },
    { 'e.js': 'e\n', 'test/e': 'e=e+c' },
  );
  expect(needs).toEqual([[], [], [], [0, 1], [2]]);
  expect(edges.evidence(0, 3)).toEqual([{ kind: 'symbol', symbol: 'lexer', file: 'parse.js' }]);
  expect(edges.evidence(1, 3)).toEqual([{ kind: 'overlap', file: 'b.js' }]);
  expect(edges.evidence(2, 4)).toEqual([{ kind: 'execution', reason: 'its tests fail without it' }]);
});

test('other commits fold into the neighbour whose files they change', async () => {
  const { units, needs } = await mined(feature('a'), { 'a.js': 'a\ntidy\n' }, { 'b.js': 'draft\n' }, feature('b'), {
    notes: 'x',
  });
  expect(units.map(({ commit, folded }) => [commit, folded])).toEqual([
    [1, [2]],
    [4, [3, 5]],
  ]);
  expect(needs).toEqual([[], []]);
});

test('tests that were written first go to the commits that make them pass', async () => {
  const { tests, needs } = await mined({ 'test/all': 'a=a b=b' }, { 'a.js': 'a' }, { 'b.js': 'b' });
  expect(tests).toEqual([['a'], ['b']]);
  expect(needs).toEqual([[], []]);
});

test('a rewritten test leaves its first unit, which folds if it has no other', async () => {
  const rewrite = { 'a.js': 'kept new\n', 'test/a': 'x=new' };
  const partly = await mined({ 'a.js': 'kept old\n', 'test/a': 'x=old y=kept' }, rewrite);
  expect(partly.tests).toEqual([['y'], ['x']]);
  const wholly = await mined({ 'a.js': 'old\n', 'test/a': 'x=old' }, rewrite);
  expect(wholly).toMatchObject({ tests: [['x']], demoted: [1], units: [{ folded: [1] }] });
});

test('a commit that only repairs what the base did is no unit, and the broken test is no guard', async () => {
  const { units, demoted } = await mined(feature('a', { 'main.js': 'broken\n' }), { 'main.js': 'start\n' });
  expect(units).toMatchObject([{ commit: 1, folded: [2], guards: [] }]);
  expect(demoted).toEqual([2]);
});

test('a flaky test belongs to no unit', async () => {
  const { tests, flaky } = await mined(feature('a', { 'test/a': 'a=a dice=a+luck' }), {
    'b.js': 'b',
    'test/b': 'coin=b+luck',
  });
  expect(tests).toEqual([['a']]);
  expect(flaky).toEqual(['coin', 'dice']);
});

test("a unit's tests are those of one suite", async () => {
  const { units } = await mined({ 'a.js': 'a', 'test/a': 'root=a web>one=a web>two=a' });
  expect(units).toMatchObject([{ tests: ['web>one', 'web>two'], guards: [] }]);
});

test('a history that turns no test is refused', async () => {
  await expect(mined({ 'a.js': 'a' }, { 'test/a': 'a=a' })).rejects.toThrow('no commit turns a test');
});
