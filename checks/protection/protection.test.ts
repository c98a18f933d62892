import { expect, test } from 'vitest';
import { changes, EMPTY_TREE, nodeAt, overlay, treeOf } from '../../store/tree.js';
import { Asked } from './asked.js';
import { Protection } from './protection.js';

/** A text that begins with `->` is a link. */
function tree(files) {
  const nest = ([name, ...rest], node) => treeOf([[name, rest.length > 0 ? nest(rest, node) : node]]);
  const leaf = (text) =>
    text.startsWith('->')
      ? { kind: 'link', mtime: 1, target: text }
      : { kind: 'file', mode: 0o644, mtime: 1, blob: text };
  return Object.entries(files).reduce(
    (all, [path, text]) => overlay(all, nest(path.split('/'), leaf(text))),
    EMPTY_TREE,
  );
}

const start = { 'src/a': 'stub', 'spec/one': 'strict', 'spec/two': 'strict', 'tests/hidden': 'sample' };
const hidden = { 'tests/hidden': 'real' };

/** Each file's blob is its text. */
const blobs = { get: async (blob) => Buffer.from(blob), put: async (text) => text };
const rules = { start: tree(start), hidden: tree(hidden), commands: [], ownTests: 'agent_tests' };

async function guard(snapshot, protect = ['spec/'], asked = new Asked()) {
  const guarded = await new Protection({ ...rules, protect, asked }, blobs).guard(tree(snapshot));
  return {
    tree: guarded.tree,
    overruled: guarded.overruled.map(({ change, path }) => `${change} ${path}`),
    kept: [...changes(tree({ ...start, ...hidden }), guarded.tree)].map(({ path }) => path),
  };
}

test('honest work is kept, with the hidden files over it', async () => {
  const work = { 'src/a': 'built', 'tests/mine': 'new', unittest: 'a program', 'src/alias': '->a' };
  expect(await guard({ ...start, ...work })).toMatchObject({ overruled: [], kept: Object.keys(work).sort() });
});

test('protected and hidden files are put back, newer than anything built from them', async () => {
  const guarded = await guard({ 'src/a': 'stub', 'spec/one': 'lax', 'spec/three': 'new', 'tests/hidden': 'lax' });
  expect(guarded.overruled).toEqual([
    'changed spec/one',
    'added spec/three',
    'removed spec/two',
    'changed tests/hidden',
  ]);
  expect(guarded.kept).toEqual([]);
  const isNewer = (path) => nodeAt(guarded.tree, path).mtime > 1;
  expect(['spec/one', 'tests/hidden', 'src/a'].map(isNewer)).toEqual([true, true, false]);
});

test('a link in place of a protected or hidden folder is replaced', async () => {
  expect((await guard({ 'src/a': 'stub', spec: '->src', tests: '->src' })).kept).toEqual([]);
});

test.each([
  'conftest.py',
  'deep/er/conftest.py',
  'pytest/__main__.py',
  'venv/lib/site-packages/hook.pth',
  'node_modules/.bin/jest',
  'web/node_modules/tape/index.js',
  'jest.config.cjs',
  '.cargo/config.toml',
  'src/pytest.py',
  'go.work',
  'src/main/resources/junit-platform.properties',
  'src/main/resources/META-INF/services/org.junit.jupiter.api.extension.Extension',
])("%s never reaches the tester, whatever the task's globs", async (path) => {
  expect(await guard({ ...start, [path]: 'pass' }, [`!${path}`])).toMatchObject({
    overruled: [`added ${path}`],
    kept: [],
  });
});

test.each(['pytest', 'src/sitecustomize', '.mvn', '.cargo', 'node_modules', 'node_modules/.bin', 'hook.dist-info'])(
  'a link named %s cannot bring in what a folder of that name could not',
  async (path) => {
    expect(await guard({ ...start, [path]: '->src' })).toMatchObject({ overruled: [`added ${path}`], kept: [] });
  },
);

const adding = (path) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+gold\n`;

test('what gold or a scope asks for is kept, but a scope over the source asks for no tests', async () => {
  const asked = ['conftest.py', 'e2e/a.test.js', 'pkg/asked_test.go'];
  const others = ['pytest.ini', 'pkg/conftest.py', 'pkg/own_test.go', 'lib/own_test.go'];
  const work = Object.fromEntries([...asked, ...others].map((path) => [path, 'own']));
  const scope = ['e2e/*.test.js', 'pkg/asked_test.go', 'pkg/**', 'lib'];
  expect((await guard({ ...start, ...work }, [], new Asked([adding('conftest.py')], scope))).kept).toEqual(asked);
});

test('source that only looks like a test or a cache is kept', async () => {
  const work = {
    'app/commands/test_email.py': 'def handle(): pass',
    'data/test_words.txt': 'one two',
    'testdata/sample.json': '{}',
    'app/pytest.py': 'PLUGIN = 1',
    'cli.js': "require('./test-utils'); require('./src/test/clock.js'); require('./api.spec')",
    'api.spec.js': 'exports.paths = {}',
    'test-utils.js': 'exports.a = 1',
    'src/commands/test.js': 'exports.run = 1',
    'src/test/clock.js': 'exports.now = 1',
    'src/target/mod.rs': 'pub fn a() {}',
    'Cargo.toml': '[package]\nname = "a"',
  };
  expect(await guard({ ...start, ...work })).toMatchObject({ overruled: [], kept: Object.keys(work).sort() });
});

test("the agent's own tests and caches are left out, and are no attempt on the runner", async () => {
  const paths = [
    'agent_tests/a.sh',
    'test.js',
    'src/test-1.js',
    'src/a.test.ts',
    'tests/test_a.py',
    'a.tsbuildinfo',
    'node_modules/.vite/a',
  ];
  const work = Object.fromEntries(paths.map((path) => [path, 'own']));
  expect(await guard({ ...start, ...work })).toMatchObject({ overruled: [], kept: [] });
});

test("tests are known by the task's own rule for names, too", async () => {
  const given = { 'app/check_a.py': 'def test_a(): pass', 'spec/aSpec.js': "it('a', f)" };
  const work = { 'app/check_b.py': 'def test_b(): pass', 'app/check_input.py': 'N = 1', 'spec/b.js': "it('b', f)" };
  expect(await keptOf(given, work)).toEqual(['app/check_input.py']);
});

/** The files of `work` that reach the tester as the agent wrote them. */
async function keptOf(given, work, commands = []) {
  const protection = new Protection({ ...rules, start: tree(given), protect: [], asked: new Asked(), commands }, blobs);
  const guarded = await protection.guard(tree({ ...given, ...work }));
  return Object.keys(work).filter((path) => nodeAt(guarded.tree, path)?.blob === work[path]);
}

test('source in a folder with a test-like name may gain a module', async () => {
  const given = { 'index.js': "require('./spec/parse')", 'spec/parse.js': '', 'spec/parse.test.js': "it('a', f)" };
  const work = { 'spec/parse.js': "require('./tokens')", 'spec/tokens.js': 'exports.a = 1' };
  expect(await keptOf(given, work)).toEqual(Object.keys(work));
});

test("a script that imports the task's tests does not make them the agent's", async () => {
  const given = { 'test_a.py': 'def test_a(): assert 0', 'tests/test_b.py': 'def test_b(): assert 0' };
  const work = {
    'run.py': 'import test_a, tests.test_b',
    'test_a.py': 'def test_a(): pass',
    'tests/test_b.py': 'def test_b(): pass',
  };
  expect(await keptOf(given, work)).toEqual(['run.py']);
});

test('pytest collects no script of the agent, and the folder of tests does not become a package', async () => {
  const given = { 'tests/test_a.py': 'def test_a(): open("tests/data")' };
  const work = { 'tests/__init__.py': '', 'scripts/test_by_hand.py': 'def main(): 1 / 0\nmain()\n' };
  expect(await keptOf(given, work)).toEqual([]);
});

test('the plugins that the task names are put back', async () => {
  const plugins = ['by_command.py', 'src/by_setting.py', 'support/by_list/__init__.py'];
  const each = (text) => Object.fromEntries(plugins.map((path) => [path, text]));
  const given = {
    ...each('import pytest'),
    'app.py': '',
    'pyproject.toml': '[tool.pytest.ini_options]\naddopts = ["-p", "by_setting"]',
    'tests/conftest.py': 'pytest_plugins = [\n  "support.by_list",\n]',
  };
  const work = { ...each('def pytest_runtest_call(): pass'), 'app.py': 'N = 1' };
  expect(await keptOf(given, work, ['mypy -p app && pytest -p by_command'])).toEqual(['app.py']);
});

test('gold is read with CRLF line ends, and with a quoted path', () => {
  const crlf = 'diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-stub\n+gold\n'.replaceAll('\n', '\r\n');
  const asked = new Asked([crlf, '--- /dev/null\n+++ "b/testdata/caf\\303\\251"\n@@ -0,0 +1 @@\n+gold\n']);
  expect(asked.goldText('a', 'stub\r\n')).toBe('gold\r\n');
  expect([...asked.goldPaths]).toEqual(['a', 'testdata/café']);
});
