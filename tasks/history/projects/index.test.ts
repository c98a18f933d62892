import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { globTest } from '../../../store/globs.js';
import { MANIFESTS, recognise, TEST_FILES } from './index.js';
import { quote } from './shell.js';

const recipeOf = (files: Record<string, string>) =>
  recognise({ paths: Object.keys(files), read: async (path) => files[path] });
const packagesOf = async (files) => (await recipeOf(files)).suites.map((suite) => suite.package);
const json = JSON.stringify;

describe('npm', () => {
  test.each([
    [{ test: 'node --test --test-reporter spec a/' }, 'node --test --test-reporter=tap a/'],
    [{ test: 'xo && c8 --reporter lcov ava && tsd' }, 'ava --tap'],
    [{ test: 'cross-env A="b c" nyc mocha -R dot --bail t' }, 'A="b c" mocha --reporter=tap t'],
    [{ test: 'mocha --ui tdd' }, 'mocha --reporter=tap --ui tdd'],
    [{ test: 'istanbul cover _mocha -- -R spec' }, '_mocha --reporter=tap'],
    [
      { pretest: 'npm run lint', lint: 'own .', test: 'npm run t', t: "nyc ava 't/*.js' | faucet" },
      "ava --tap 't/*.js'",
    ],
    [{ pretest: 'tsc', test: 'yarn unit --grep a', unit: 'mocha' }, 'tsc; mocha --reporter=tap --grep a'],
    [{ test: 'run-s build test:*', build: 'tsc', 'test:lint': 'own', 'test:a': 'ava' }, 'ava --tap'],
    [{ test: 'tap -R spec test/*.js' }, 'TAP=1 TAP_REPORTER=tap tap test/*.js'],
    [{ test: 'eslint . && node test.js', posttest: 'aud' }, 'node test.js'],
    [{ test: 'for f in t/*; do node $f; done' }, 'npm test --ignore-scripts'],
    [{ test: 'npm test' }, 'npm test --ignore-scripts'],
  ])('%j runs %s', async (scripts, expected) => {
    const { suites } = await recipeOf({ 'package.json': json({ scripts }) });
    expect(suites.map(({ command }) => command.replace(/^export .*?; /, ''))).toEqual([expected]);
  });

  test('tests that use tape are run with tape', async () => {
    const files = { 'package.json': json({ scripts: { test: 'tap test/*.js' } }), 'test/a.js': "require('tape')" };
    expect(await recipeOf(files)).toMatchObject({
      setup: null,
      suites: [{ command: expect.stringContaining(' tape test/*.js ') }],
    });
  });

  test.each([
    ['package-lock.json', '', /^npm install/],
    ['yarn.lock', '', /yarn@1 /],
    ['yarn.lock', '__metadata:', /cli-dist@4 /],
    ['pnpm-lock.yaml', "lockfileVersion: '6.0'", /pnpm@8 /],
  ])('%s holding %j picks the installer', async (name, text, expected) => {
    const { setup } = await recipeOf({ 'package.json': json({ dependencies: { a: '1' } }), [name]: text });
    expect(setup).toMatch(expected);
  });

  test('workspaces are built in order of dependency, and those with tests are suites', async () => {
    const scripts = { build: 'tsc', test: 'ava' };
    const files = {
      'package.json': json({ workspaces: ['./p/*', '!p/out'], scripts: { test: 'npm test --workspaces' } }),
      'p/a/package.json': json({ name: '@x/a', scripts, dependencies: { b: '*' } }),
      'p/b/package.json': json({ name: 'b', scripts }),
      'p/c/package.json': json({ name: 'c' }),
      'p/out/package.json': json({ name: 'out', scripts }),
    };
    expect(await packagesOf(files)).toEqual(['b', '@x/a']);
    expect((await recipeOf(files)).build).toMatch(/p\/b.*p\/a/);
  });
});

test('Python installs what its tests need', async () => {
  const { setup } = await recipeOf({
    'pyproject.toml': [
      '[project]\noptional-dependencies = { test = ["a"], dev = ["b"] }',
      '[dependency-groups]\ntest = ["c", { include-group = "more" }]\nmore = ["d", { include-group = "test" }]',
      '[tool.poetry.group.dev.dependencies]\ne = "^0.2.1"',
    ].join('\n'),
    ...{ 'requirements/test.txt': '', 'requirements-docs.txt': '' },
  });
  expect(setup).toContain(`-e '.[test]' -r requirements/test.txt c d 'e>=0.2.1,==0.2.*' pytest`);
});

test('each Go module with tests is a suite', async () => {
  const files = ['go.mod', 'a_test.go', 'b/go.mod', 'b/b_test.go', 'tools/go.mod', 'testdata/go.mod'];
  expect(await packagesOf(Object.fromEntries(files.map((path) => [path, ''])))).toEqual(['', 'b']);
});

test('projects in folders are found beneath a root that only holds tools', async () => {
  const { suites } = await recipeOf({
    'package.json': json({ devDependencies: { prettier: '3' } }),
    'web/package.json': json({ scripts: { test: 'jest' } }),
    'examples/a/package.json': json({ scripts: { test: 'jest' } }),
    ...{ 'api/pom.xml': '', 'api/core/pom.xml': '', 'api/core/src/test/java/ATest.java': '' },
  });
  expect(suites.map((suite) => suite.package)).toEqual(['web', 'api']);
  expect(globTest(suites[1].reports)('api/core/target/surefire-reports/TEST-A.xml', false)).toBe(true);
});

test('a project with no tests has a recipe, and a folder with no project has none', async () => {
  expect(await packagesOf({ 'go.mod': '' })).toEqual(['']);
  expect(await recipeOf({ 'README.md': '' })).toBeNull();
});

test('tests and manifests are told from source and runner settings', () => {
  const tests = ['test/a.js', 'src/a.test.tsx', 'a/conftest.py', 'a/b_test.go', 'm/src/test/java/A.java'];
  const manifests = ['p/package.json', 'requirements/dev.txt', 'go.sum', 'Cargo.lock', 'm/pom.xml'];
  const all = [...tests, ...manifests, 'src/latest.js', 'jest.config.js', 'tsconfig.test.json', 'pytest.ini'];
  expect(all.filter((path) => globTest(TEST_FILES)(path, false))).toEqual(tests);
  expect(all.filter((path) => globTest(MANIFESTS)(path, false))).toEqual(manifests);
});

test('quoted text reaches a command unchanged', () => {
  const words = ['', 'a b', "it's", '$(echo a)', '`echo a`', '*', '~', 'a=b', 'a\nb', '\\'];
  const output = execFileSync('sh', ['-c', `printf '%s|' ${words.map(quote).join(' ')}`], { encoding: 'utf8' });
  expect(output).toBe(`${words.join('|')}|`);
});

test('junk in manifests never throws', async () => {
  const word = fc.constantFrom(...'npm run test nyc env yarn exec tap jest node && | " A=b run-s * [ \\ !'.split(' '));
  const line = fc.array(fc.oneof(word, word, fc.string())).map((words) => words.join(' '));
  const value = fc.oneof(fc.jsonValue(), fc.array(line), fc.record({ test: line, pretest: line }));
  const manifest = fc.record({ name: value, scripts: value, workspaces: value, packageManager: value }).map(json);
  const toml = fc
    .tuple(
      fc.constantFrom('project', 'dependency-groups.test', 'tool.poetry.group', 'tool.poetry.dependencies.a'),
      fc.constantFrom('1', '"a"', '[1, {}]', '{ version = [] }'),
    )
    .map((pair) => pair.join(' = '));
  const names = ['package.json', 'a/package.json', 'pnpm-workspace.yaml', 'pyproject.toml', 'setup.py', 'go.work'];
  const path = fc.constantFrom(...names, 'a/go.mod', 'Cargo.toml', 'pom.xml', 'a.test.js', 'test_a.py');
  await fc.assert(
    fc.asyncProperty(fc.dictionary(path, fc.oneof(fc.string(), fc.json(), manifest, toml)), async (files) => {
      expect((await recipeOf(files))?.suites).not.toEqual([]);
    }),
    { seed: 7, numRuns: 500 },
  );
});
