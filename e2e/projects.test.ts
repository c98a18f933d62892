import { spawnSync } from 'node:child_process';
import { createReadStream, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { READER_ENV, readJUnit, readOutput } from '../checks/readers/index.js';
import { askForReports, runnerReport } from '../checks/runners/index.js';
import { recognise } from '../tasks/history/projects/index.js';
import { needs } from './needs.js';
import { scratch } from './scratch.js';

const json = JSON.stringify;

/** Builds and tests a project as recognised. Pawl's own packages and the host's tools stand in for `setup`. */
async function run(files: Record<string, string>, variables = {}) {
  const cwd = scratch(files);
  symlinkSync(fileURLToPath(new URL('../node_modules', import.meta.url)), join(cwd, 'node_modules'));
  const { build, suites } = await recognise({ paths: Object.keys(files), read: async (path) => files[path] });
  // Rustup and pyenv find their toolchains in the real home folder.
  const home =
    build?.includes('.failed') || suites.some(({ command }) => command.includes('.failed')) ? { HOME: scratch() } : {};
  const sh = (command: string, env) =>
    spawnSync('sh', ['-c', `exec 2>&1; ${command}`], { cwd, env: { ...process.env, ...home, ...variables, ...env } });
  const built = sh(build ?? 'true', {});
  expect(built.status, built.stdout.toString()).toBe(0);

  const found = {};
  for (const suite of suites) {
    const report = join(scratch(), 'report.xml');
    const exchange = scratch();
    const command = askForReports(
      suite.command,
      { results: 'auto', reports: [] },
      { onHost: exchange, inSandbox: exchange },
    );
    const { stdout } = sh(command, { ...READER_ENV, PAWL_REPORT: report, TMPDIR: scratch() });
    const reading = existsSync(report)
      ? await readJUnit([{ name: '', content: createReadStream(report) }], [cwd])
      : await readOutput('auto', Readable.from([stdout]), [cwd], (id) => runnerReport(exchange, id));
    const gaps = reading?.gaps.map(({ within }) => [within, 'gap']);
    found[suite.package] = reading ? Object.fromEntries([...reading.tests, ...gaps]) : stdout.toString();
  }
  return found;
}

test('npm workspaces, each with its own runner behind a lint step that fails', async () => {
  const manifest = (name: string, unit: string) =>
    json({ name, scripts: { pretest: 'npm run lint', lint: 'exit 1', test: 'npm run unit', unit } });
  const found = await run({
    'package.json': json({ workspaces: ['p/*'] }),
    "p/it's $a/package.json": manifest('node', 'c8 node --test'),
    "p/it's $a/a.test.js": `require('node:test')('a', () => {});`,
    'p/tape/package.json': manifest('tape', 'tap test/*.js'),
    'p/tape/test/a.js': `require('tape')('a', (t) => { t.equal(1, 1, 'should be equal'); t.end(); });`,
    'p/jest/package.json': manifest('jest', 'cross-env A=1 jest --bail --coverage -i'),
    'p/jest/broken.test.js': 'throw new Error()',
    'p/jest/a.test.js': `describe('s', () => {
      test('<a> & "b"', () => expect(process.env.A).toBe('1'));
      test('bad', () => expect(1).toBe(2));
      test.todo('later');
    });`,
    'p/vitest/package.json': manifest('vitest', 'vitest --globals'),
    'p/vitest/a.test.js': `test('a', () => {});`,
  });
  expect(found).toEqual({
    node: { a: 'passed' },
    tape: { 'a > should be strictly equal': 'passed' },
    jest: {
      'a.test.js > s > <a> & "b"': 'passed',
      'a.test.js > s > bad': 'failed',
      'a.test.js > s > later': 'skipped',
      'broken.test.js > ': 'gap',
    },
    vitest: { 'a.test.js > a': 'passed' },
  });
});

test("npm's setup runs a dependency's install script, and not the project's", async () => {
  const scripts = { postinstall: 'touch built' };
  const files = { 'package.json': json({ scripts, dependencies: { a: 'file:a' } }, null, 1) };
  const cwd = scratch({ ...files, 'a/package.json': json({ name: 'a', version: '1.0.0', scripts }) });
  const { setup } = await recognise({ paths: Object.keys(files), read: async (path) => files[path] });
  expect(spawnSync('sh', ['-c', setup], { cwd }).status).toBe(0);
  expect(['a/built', 'built', 'package-lock.json'].filter((path) => existsSync(join(cwd, path)))).toEqual(['a/built']);
  expect(readFileSync(join(cwd, 'package.json'), 'utf8')).toBe(files['package.json']);
});

test("npm's setup outlasts a dependency's failing install script, and runs the others", async () => {
  const dependency = (name: string, postinstall: string) => ({
    [`${name}/package.json`]: json({ name, version: '1.0.0', scripts: { postinstall } }),
  });
  const files = {
    'package.json': json({ dependencies: { a: 'file:a', b: 'file:b' } }),
    '.npmrc': 'install-links=true',
  };
  const cwd = scratch({ ...files, ...dependency('a', 'exit 1'), ...dependency('b', 'touch built') });
  const { setup } = await recognise({ paths: Object.keys(files), read: async (path) => files[path] });
  const { status, stdout } = spawnSync('sh', ['-c', setup], { cwd, encoding: 'utf8' });
  expect(status).toBe(0);
  expect(stdout).toContain('The postinstall script of ./node_modules/a failed');
  expect(existsSync(join(cwd, 'node_modules/b/built'))).toBe(true);
});

test('a script that starts Jest by the path of Node, and one that only exits', async () => {
  const manifest = json({ scripts: { test: 'node run.js' } });
  const found = await run({
    'a/package.json': manifest,
    'a/run.js': `require('child_process').spawnSync(process.execPath, ['../node_modules/jest/bin/jest.js'], { stdio: 'inherit' });`,
    'a/a.test.js': `test('good', () => {}); test('bad', () => expect(1).toBe(2));`,
    'b/package.json': manifest,
    'b/run.js': `require('./test.js');`,
    'b/test.js': '',
  });
  expect(found).toEqual({
    a: { 'a.test.js > good': 'passed', 'a.test.js > bad': 'failed' },
    b: { 'the test script exits 0': 'passed' },
  });
});

const C_TESTS = {
  'CMakeLists.txt': [
    'cmake_minimum_required(VERSION 3.14)\nproject(x C)\noption(X_BUILD_TESTS "" OFF)',
    'if(X_BUILD_TESTS)\n add_subdirectory(tests)\nendif()',
  ].join('\n'),
  'tests/CMakeLists.txt': 'add_executable(t EXCLUDE_FROM_ALL t.c)\nadd_test(good t)\nadd_test(bad t 1)',
  'tests/t.c': 'int main(int count, char **words) { return count > 1; }',
};

test('CMake with its tests behind an option, and outside the default target', async (context) => {
  needs(context, 'cmake');
  expect(await run(C_TESTS)).toEqual({ '': { good: 'passed', bad: 'failed' } });
});

test('a project that does not build leaves the others to be tested', async () => {
  const found = await run({
    'package.json': json({ scripts: { test: 'node --test a.test.js' } }),
    'a.test.js': `require('node:test')('a', () => {});`,
    'web/package.json': json({ scripts: { build: 'exit 1', test: 'node --test' } }),
    'web/b.test.js': `require('node:test')('b', () => {});`,
  });
  expect(found).toEqual({ '': { a: 'passed' }, web: 'The build of the npm project in web failed.\n' });
});

test('Python with unittest, a src folder and a file that does not import', async (context) => {
  needs(context, 'pytest');
  const home = scratch({ '.local/bin/python': '#!/bin/sh\nshift 2\nPATH=${PATH#*:} HOME=$REAL_HOME exec pytest "$@"' });
  spawnSync('chmod', ['+x', join(home, '.local/bin/python')]);
  const files = {
    'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-x"',
    'src/own.py': '',
    'test_broken.py': 'import missing',
    'tests.py': 'import own, unittest\nclass T(unittest.TestCase):\n def test_a(s): s.fail()\n def test_b(s): pass',
  };
  expect(await run(files, { HOME: home, REAL_HOME: process.env.HOME })).toEqual({
    '': { 'tests.py::T::test_a': 'failed', 'tests.py::T::test_b': 'passed', 'test_broken.py': 'gap' },
  });
});

test('Go modules, in a go.work and out of it', async (context) => {
  needs(context, 'go');
  const module = (name: string) => ({
    [`${name}/go.mod`]: `module ${name}\ngo 1.18`,
    [`${name}/a.go`]: 'package a',
    [`${name}/a_test.go`]: 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}',
  });
  expect(await run({ 'go.work': 'go 1.18\nuse ./a', ...module('a'), ...module('b') })).toEqual({
    a: { 'a > TestA': 'passed' },
    b: { 'b > TestA': 'passed' },
  });
});

test('a Cargo workspace in a folder goes on after a failure', async (context) => {
  needs(context, 'cargo');
  const crate = (name: string, body: string) => ({
    [`rust/${name}/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "0.1.0"\n[lib]\ndoctest = false`,
    [`rust/${name}/src/lib.rs`]: `#[test] fn t() { ${body} }`,
  });
  const files = {
    'rust/Cargo.toml': '[workspace]\nmembers = ["a", "b"]',
    ...crate('a', 'panic!()'),
    ...crate('b', ''),
  };
  expect(await run(files)).toEqual({ rust: { 'a > src/lib.rs > t': 'failed', 'b > src/lib.rs > t': 'passed' } });
});
