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
  if (!words.has('fault')) words.add('sound');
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
  const result = await mine(history, { runTests, suiteOf: (name) => name.includes('>'), onStage: () => {} });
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

test('a changelog, a lock file and a version bump in every commit make no edge, and stay out of gold', async () => {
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
  expect(needs).toEqual([[], [], [], []]);
  expect(units.map(({ patch }) => patch).join('')).not.toMatch(/hash|entry|built|1\.[123]/);
});

test('a version number that a test needs is kept', async () => {
  const { tests } = await mined(feature('a', { 'a.js': 'version = v1\na\n' }), feature('b'), {
    'a.js': 'version = v2\na\n',
    'test/version': 'current=v2',
  });
  expect(tests).toEqual([['a'], ['b'], ['current']]);
});

test("a workflow file makes no edge, whether a bot's commit or a feature's changes it", async () => {
  const bump = (n) => ({ 'ci.yml': `action${n}\n` });
  const { needs, chores, pooledFiles } = await mined(bump(1), feature('a', bump(2)), bump(3), feature('b', bump(4)));
  expect({ needs, chores, pooledFiles }).toEqual({ needs: [[], []], chores: [1, 3], pooledFiles: ['ci.yml'] });
});

test('a file that only an earlier unit needs stays in gold', async () => {
  const { tests, pooledFiles } = await mined(
    { 'old.txt': 'a\n', 'test/a': 'a=a' },
    feature('b', { 'old.txt': null, 'new.js': 'a\n' }),
  );
  expect({ tests, pooledFiles }).toEqual({ tests: [['a'], ['b']], pooledFiles: [] });
});

test('a name that no test needs makes no edge', async () => {
  const { needs } = await mined(
    { 'lex.js': 'export function lexer() {}\n', 'test/lex': 'lexes=lexer' },
    { 'parse.js': "import { lexer } from './lex.js';\nparser\n", 'test/parse': 'parses=parser' },
  );
  expect(needs).toEqual([[], []]);
});

test('each edge has its evidence, and execution finds only what is needed', async () => {
  const { edges, needs } = await mined(
    { 'lex.js': 'export function lexer() { words }\n', 'test/lex': 'lexes=lexer' },
    feature('b'),
    feature('c'),
    {
      'parse.js': "import { lexer } from './lex.js';\nparser\n",
      'b.js': 'b\nmore\n',
      'test/parse': 'parses=parser+words',
    },
    { 'e.js': 'e\n', 'test/e': 'e=e+c' },
  );
  expect(needs).toEqual([[], [], [], [0, 1], [2]]);
  expect(edges.evidence(0, 3)).toEqual([{ kind: 'symbol', symbol: 'lexer', file: 'parse.js' }]);
  expect(edges.evidence(1, 3)).toEqual([{ kind: 'overlap', file: 'b.js' }]);
  expect(edges.evidence(2, 4)).toEqual([{ kind: 'execution', reason: 'its tests fail without it' }]);
});

test('a commit folds into the first unit that needs it, and is required only if tests do', async () => {
  const { units, needs, chores } = await mined(
    { 'helper.js': 'helper\n' },
    { 'b.js': 'draft\n' },
    feature('a'),
    { 'a.js': 'a\ntidy\n' },
    feature('b', { 'test/b': 'b=b+helper' }),
  );
  expect(units).toMatchObject([
    { commit: 3, folded: [], required: [] },
    { commit: 5, folded: [1, 2] },
  ]);
  expect(units[1].required).toContain(1);
  expect({ needs, chores }).toEqual({ needs: [[], []], chores: [4] });
});

test('a commit that only a patch builds on is in gold, but is not required', async () => {
  const { units } = await mined({ 'main.js': 'start\ntidy\n' }, { 'main.js': 'start\ntidy\na\n', 'test/a': 'a=a' });
  expect(units).toMatchObject([{ commit: 2, folded: [1], required: [] }]);
});

test('a commit whose lines a unit has all rewritten is not required', async () => {
  const { units } = await mined(
    feature('a', { 'a.js': 'a\n\nfault\n' }),
    { 'a.js': 'a\n\nfault tidied\n' },
    { 'a.js': 'a\n\nmended\n', 'test/b': 'b=mended+sound' },
  );
  expect(units[1]).toMatchObject({ folded: [2], required: [] });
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
