import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { globTest } from '../../../store/globs.js';
import { MANIFESTS, recognise, TEST_FILES } from './index.js';
import { quote } from './shell.js';

const recipeOf = (files: Record<string, string>) =>
  recognise({ paths: Object.keys(files), read: async (path) => files[path] });
const packagesOf = async (files) => (await recipeOf(files)).suites.map((suite) => suite.package);
const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));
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
    [{ 'test:unit': 'npx mocha' }, 'mocha --reporter=tap'],
    [{ test: 'concurrently "eslint ." "c8 ava"' }, 'ava --tap'],
    [{ test: 'cross-env-shell A=1 "tsc && ava"' }, 'A=1 tsc; ava --tap'],
    [{ test: 'run-s "unit -- -s"', unit: 'sh -c "ava a"' }, 'ava --tap a'],
    [{ test: 'bun test' }, 'bun test --reporter=junit --reporter-outfile="$PAWL_REPORT"'],
    [{ test: 'npm test' }, 'npm test --ignore-scripts'],
  ])('%j runs %s', async (scripts, expected) => {
    const { suites } = await recipeOf({ 'package.json': json({ scripts }) });
    expect(suites.map(({ command }) => command.replace(/^(?:export .*?; )+/, ''))).toEqual([expected]);
  });

  test.each([
    [
      './s/t.sh -g a',
      's/t.sh',
      '\uFEFF#!/bin/sh\r\nset -e\r\ncd "$(dirname "$0")/.."\r\neslint .\r\nexec ava "$@"\r\n',
      'ava --tap -g a',
    ],
    ['c8 bash t.sh', 't.sh', 'tsc # first\nmocha \\\n  --bail t\nbash t.sh', 'tsc; mocha --reporter=tap t'],
    ['sh t.sh', 't.sh', 'if true; then ava; fi', 'sh t.sh'],
    [
      'make test',
      'Makefile',
      'R ?= dot\nM = mocha -R $(R)\ntest: lint unit\nunit:\n\t@A=1 $(M) \\\n\t\tt\n',
      'A=1 mocha --reporter=tap t',
    ],
    ['make test', 'Makefile', 'test:\n\tmocha $(shell ls)', 'make test'],
    [
      'node t.js',
      't.js',
      "require('jest').run(process.argv.slice(2))",
      expect.stringContaining('node t.js --ci --reporters'),
    ],
  ])('%s is followed into %s', async (test, path, text, expected) => {
    const { suites } = await recipeOf({ 'package.json': json({ scripts: { test } }), [path]: text });
    expect(suites.map(({ command }) => command.replace(/^(?:export .*?; )+/, ''))).toEqual([expected]);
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
    expect(await packagesOf(files)).toEqual(['b', '@x/a', 'p/out']);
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

describe('Python lock files', () => {
  const locked = (name: string, rest: string) => `[[package]]\r\nname = "${name}"\r\n${rest}\r\n`;

  test("uv's versions, members and groups are installed", async () => {
    const files = {
      'pyproject.toml':
        '[project]\n[dependency-groups]\ndev = ["a"]\ntests = [{include-group = "My_Base"}]\nmy-base = ["b"]\ndocs = ["c"]',
      'uv.lock': [
        locked('own', 'version = "1"\nsource = { editable = "." }'),
        locked('m', 'version = "1"\nsource = { editable = "p/m" }'),
        locked('a', 'version = "1.2"'),
        locked('b', `version = "1"\nresolution-markers = ["os_name == 'nt'"]`),
        locked('b', 'version = "2"'),
        locked('g', 'version = "2"\nsource = { git = "https://example.com/g?tag=v2#abc" }'),
      ].join(''),
      ...{ 'p/m/pyproject.toml': '[project]', 'p/m/src/m.py': '', 'p/m/test_m.py': '' },
    };
    const { setup, suites } = await recipeOf(files);
    const constraints = ['a==1.2', "b==1; (os_name == 'nt')", 'g @ git+https://example.com/g@abc'];
    expect(setup).toContain(`${constraints.map(quote).join(' ')} > "$locked"`);
    expect(setup).toContain('-c "$locked" -e . -e ./p/m b a pytest');
    expect(suites).toMatchObject([{ command: expect.stringContaining('$PWD/p/m/src') }]);
  });

  test("Poetry's are too, from any group that holds pytest", async () => {
    const { setup } = await recipeOf({
      'pyproject.toml':
        '[tool.poetry.group.qa.dependencies]\npytest-cov = { version = "^4.1", extras = ["x"], python = "<3.12" }',
      'poetry.lock': `\uFEFF${locked('pytest-cov', 'version = "4.1.0"')}`,
    });
    expect(setup).toContain(`'pytest-cov==4.1.0' > "$locked"`);
    expect(setup).toContain(`'pytest-cov[x]>=4.1,==4.*; (python_version < "3.12")'`);
  });
});

describe('CMake', () => {
  const project = (text: string) => recipeOf({ 'CMakeLists.txt': `project(foo C)\r\nenable_testing()\r\n${text}` });

  test("turns on the project's own test options, and names the special ones", async () => {
    const options = [
      '${PROJECT_NAME}_BUILD_TESTS',
      'JSON_BuildTests',
      'DISABLE_TESTS',
      'FUZZ_TESTS',
      'INSTALL_TESTS',
      'USE_LATEST',
    ];
    const lines = options.map((name) => `option(${name} "a # (b)" OFF)\n`);
    const { setup, build, leftOut } = await project(`${lines.join('')}#[[\noption(OLD_TESTS "")\n]]\nif(WITH_TESTS)`);
    expect(build.match(/(?<=-D)\S*TEST\S*/gi)).toEqual([
      'BUILD_TESTING=ON',
      'foo_BUILD_TESTS=ON',
      'JSON_BuildTests=ON',
      'DISABLE_TESTS=OFF',
      'WITH_TESTS=ON',
    ]);
    expect(leftOut).toEqual([expect.stringContaining('FUZZ_TESTS')]);
    expect(setup).toBeNull();
  });

  test('setup changes with what is fetched, and with nothing else', async () => {
    const setupOf = async (tag: string, more = '') =>
      (await project(`set(TAG ${tag})\nFetchContent_Declare(a GIT_TAG \${TAG})\n${more}`)).setup;
    expect(await setupOf('v1', 'add_library(b b.c)')).toBe(await setupOf('v1'));
    expect(await setupOf('v2')).not.toBe(await setupOf('v1'));
  });
});

test('a Gradle build is one project, whose wrapper is tried first', async () => {
  const paths = [
    'settings.gradle.kts',
    'a/build.gradle.kts',
    'b/build.gradle',
    'gradlew',
    'gradle/wrapper/gradle-wrapper.jar',
  ];
  const tests = ['a/src/test/java/ATest.java', 'b/src/integrationTest/java/BTest.java'];
  const { setup, suites, leftOut } = await recipeOf(empty(...paths, ...tests));
  expect(setup).toContain('run_gradle --version ||');
  expect(suites).toMatchObject([{ package: '', command: expect.stringMatching(/--offline test$/) }]);
  expect(globTest(suites[0].reports)('a/build/test-results/test/TEST-A.xml', false)).toBe(true);
  expect(leftOut).toEqual([expect.stringContaining('src/integrationTest')]);
});

describe('several projects', () => {
  const node = json({ scripts: { test: 'ava' } });
  const goModule = empty('go.mod', 'a_test.go');
  const crate = (folder: string, text: string) => ({ [`${folder}/Cargo.toml`]: '', [`${folder}/src/lib.rs`]: text });

  test.each([
    ['another kind below the root', { ...goModule, 'web/package.json': node }, ['', 'web']],
    [
      'a package that is no workspace',
      { 'package.json': node, 'a/package.json': node, 'b/package.json': '{}' },
      ['', 'a'],
    ],
    [
      'Python packages',
      { ...empty('setup.py', 'test_a.py', 'b/setup.py', 'b/test_b.py', 'tests/requirements.txt', 'tests/test_c.py') },
      ['', 'b'],
    ],
    [
      'crates outside a workspace',
      {
        'Cargo.toml': '[workspace]\nexclude = ["b", "fuzz"]',
        ...crate('a', '#[test]'),
        ...crate('b', '#[test]'),
        ...crate('fuzz', ''),
      },
      ['', 'b'],
    ],
    ['Maven beside Gradle', empty('pom.xml', 'build.gradle', 'src/test/java/ATest.java'), ['']],
    [
      'Gradle builds',
      {
        'settings.gradle': "include ':a', 'examples'\nincludeBuild 'b'",
        ...empty(
          ...['a', 'b', 'examples'].flatMap((name) => [`${name}/settings.gradle`, `${name}/src/test/ATest.java`]),
        ),
      },
      ['', 'b'],
    ],
    ['Python with no manifest', empty('tests/test_a.py'), ['']],
    ...['vendor', 'third-party', 'extern', 'a/node_modules', 'test/fixtures', 'examples'].map(
      (folder) => [folder, { ...goModule, [`${folder}/x/package.json`]: node }, ['']] as const,
    ),
  ])('%s', async (_, files, expected) => {
    expect(await packagesOf(files)).toEqual(expected);
    expect((await recipeOf(files)).leftOut).toBeUndefined();
  });

  test.each([
    [empty('spec/a_spec.rb', 'vendor/b_spec.rb'), 'The Ruby tests in spec/a_spec.rb are not run'],
    [empty('tools/test_a.py'), 'The Python tests in tools/test_a.py are not run'],
    [{ 'examples/package.json': node, 'examples/a.test.js': '' }, 'they belong to examples'],
    [{ 'tests/app/package.json': node }, 'the npm project in tests/app'],
    [
      { 'b_test.go': '//go:build integration\n', 'c_test.go': '//go:build !race && linux\n' },
      'in b_test.go are not run',
    ],
    [
      { 'package.json': json({ scripts: { test: 'ava', 'test:e2e': 'own', 'test:watch': 'ava -w' } }) },
      'them: `test:e2e`.',
    ],
    [{ 'package.json': json({ scripts: { test: 'ava && node test/more.js' } }) }, '`node test/more.js` are not read'],
    [{ 'pytest.ini': '[pytest]\ntestpaths = a', ...empty('a/test_a.py', 'b/test_b.py') }, 'in b/test_b.py are not run'],
  ])('%j is said to be left out', async (files, expected) => {
    expect((await recipeOf({ ...goModule, ...files })).leftOut).toEqual([expect.stringContaining(expected)]);
  });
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
    ...{ 'api/pom.xml': '<module>core</module>', 'api/core/pom.xml': '', 'api/core/src/test/java/ATest.java': '' },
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
  const path = fc.constantFrom(
    ...names,
    'a/go.mod',
    'Cargo.toml',
    'pom.xml',
    'a.test.js',
    'test_a.py',
    'uv.lock',
    'CMakeLists.txt',
    'Makefile',
    'a/Cargo.toml',
  );
  await fc.assert(
    fc.asyncProperty(fc.dictionary(path, fc.oneof(fc.string(), fc.json(), manifest, toml)), async (files) => {
      expect((await recipeOf(files))?.suites).not.toEqual([]);
    }),
    { seed: 7, numRuns: 500 },
  );
});
