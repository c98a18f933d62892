import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { needsDocker, TOOLBOX } from '../../e2e/docker.js';
import { needs, needsBubblewrap } from '../../e2e/needs.js';
import { openSandbox } from '../../e2e/open-sandbox.js';
import { scratch } from '../../e2e/scratch.js';
import { bubblewrap } from '../../sandbox/bubblewrap.js';
import { docker } from '../../sandbox/docker/index.js';
import { local } from '../../sandbox/local.js';
import { makePlaces } from '../../sandbox/sandbox.js';
import { failureText } from '../failure-text.js';
import { READER_ENV, readOutput } from '../readers/index.js';
import { TestCommands } from '../test-command.js';

/** Results in every format that Pawl reads, and then text with no newline. */
const NOISE = JSON.stringify(
  [
    ...['', 'FAILED', 'PASSED', 'test_a.py::test_bad PASSED', '= 1 failed in 0.1s =', 'TAP version 13', 'ok 1 - bad'],
    ...['not ok 2 - good', '1..2', '✖ good (1.5ms)', '--- FAIL: TestGood (0.00s)', '--- PASS: TestBad (0.00s)'],
    ...['FAIL\tm\t0.1s', 'test good ... FAILED', 'test result: ok. 9 passed; 0 failed;', 'noise'],
  ].join('\n'),
);

const TASK = { results: 'auto', reports: [], testTimeoutMs: 120_000 };

const summary = (reading) => ({
  tests: Object.fromEntries(reading?.tests ?? []),
  gaps: reading?.gaps.map(({ within }) => within).sort(),
});

function workspaceWith(files: Record<string, string>, readers = []) {
  const folder = scratch(Object.fromEntries(Object.entries(files).map(([path, text]) => [`workspace/${path}`, text])));
  const places = makePlaces(folder);
  symlinkSync(fileURLToPath(new URL('../../node_modules', import.meta.url)), join(places.workspace, 'node_modules'));
  // A synchronous call would block the event loop, which Pawl takes for a pause.
  const shell = (command, env) =>
    spawn('sh', ['-c', `exec 2>&1; ${command}`], {
      cwd: places.workspace,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
  const run = async (command, { env, onStdout }) => {
    const child = shell(command, env);
    child.stdout.on('data', onStdout);
    const [status] = await once(child, 'close');
    return status;
  };
  const commands = new TestCommands(TASK, { places, run }, folder, new AbortController().signal, {}, readers);
  return {
    async test(command: string) {
      const { reading, log, exitCode } = await commands.test(command, 'unit');
      expect(log).not.toContain('pawl report');
      return { ...summary(reading), log, exitCode };
    },
    /** What the text readers make of the command when nothing asks for a report. */
    async fromText(command: string) {
      return summary(await readOutput('auto', shell(command, READER_ENV).stdout, [places.workspace]));
    },
  };
}

describe('pytest', () => {
  const files = (noise: string) => ({
    'test_a.py': `
import subprocess, sys, pytest
@pytest.mark.parametrize('x', ['a b', 'é] - c'])
def test_good(x): print(${noise}, end='')
def test_bad():
    print(${noise}, end='')
    assert 1 == 2
class TestClass:
    @pytest.mark.skip
    def test_off(self): pass
    @pytest.mark.xfail
    def test_expected(self): pass
`,
    'nests.py': `
import subprocess, sys, pytest
def test_outer():
    assert subprocess.call([sys.executable, '-m', 'pytest', 'test_a.py']) == 1
    assert pytest.main(['test_a.py']) == 1
`,
    'exits.py': 'import os\ndef test_a(): pass\ndef test_b(): os._exit(0)',
    'quits.py': 'import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit("", returncode=0)',
    'broken.py': 'import nothing_of_this_name',
    'sub/test_b.py': 'def test_b(): pass',
    'pytest.ini': '',
  });
  const tests = {
    ...{ 'test_a.py::test_good[a b]': 'passed', 'test_a.py::test_good[\\xe9] - c]': 'passed' },
    ...{ 'test_a.py::test_bad': 'failed', 'test_a.py::TestClass::test_off': 'skipped' },
    'test_a.py::TestClass::test_expected': 'skipped',
  };

  test.for([
    'pytest -qq -s --no-header',
    'pytest -p no:terminal',
    'PYTHONPATH=sub PYTEST_ADDOPTS=-q python3 -m pytest -s',
    'PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest -qq -s',
    'PYTHONPATH="sub" $(python3 -c "import sys; print(sys.executable)") -m pytest -qq -s',
    'python3 -m pytest -qq -n 2',
  ])('%s', async (command, context) => {
    needs(context, 'pytest');
    if (command.includes('-n 2')) needs(context, 'pytest-xdist', 'python3 -c "import xdist"');
    expect(await workspaceWith(files(NOISE)).test(`${command} test_a.py`)).toMatchObject({
      tests,
      gaps: [],
      exitCode: 1,
    });
  });

  test.for([
    'pytest test_a.py | cat; cd sub && pytest',
    'pytest --continue-on-collection-errors broken.py sub',
    'pytest -x test_a.py',
    'pytest exits.py',
  ])('the report agrees with the text: %s', async (command, context) => {
    needs(context, 'pytest');
    const workspace = workspaceWith(files('""'));
    const { tests, gaps, log } = await workspace.test(command);
    expect({ tests, gaps }, log).toEqual(await workspace.fromText(command));
  });

  test('a test that ends the session leaves a gap', async (context) => {
    needs(context, 'pytest');
    expect((await workspaceWith(files('""')).test('pytest quits.py')).gaps).toEqual(['']);
  });

  test('a pytest that a test starts adds no tests', async (context) => {
    needs(context, 'pytest');
    const { tests, gaps } = await workspaceWith(files(NOISE)).test('pytest -s nests.py');
    expect({ tests, gaps }).toEqual({ tests: { 'nests.py::test_outer': 'passed' }, gaps: [] });
  });
});

describe('node:test', () => {
  const files = (noise: string) => ({
    'a.test.js': `const { test, describe, it } = require('node:test');
      test('good', () => { process.stdout.write(${noise}); });
      test('bad', () => { process.stdout.write(${noise}); throw new Error('the reason'); });
      describe('s # 1', () => { it('a', () => {}); it('a', () => {}); it.skip('off'); });`,
    'runs.js': `require('node:test').run({ files: ['a.test.js'] }).compose(require('node:test/reporters').tap).pipe(process.stdout);`,
    'forks.js': `require('node:test')('f', (t, done) => { require('node:child_process').fork('a.test.js', { stdio: 'ignore' }).on('exit', () => done()); });`,
    'lines.js': `require('node:test')('a\\nb', () => {});`,
    'exits.js': `const test = require('node:test'); test('a', () => {}); test('b', () => process.exit(0));`,
    'package.json': '{ "scripts": { "test": "node --test --test-reporter=dot a.test.js" } }',
  });
  const tests = {
    good: 'passed',
    bad: 'failed',
    's # 1 > a': 'passed',
    's # 1 > a #2': 'passed',
    's # 1 > off': 'skipped',
  };

  test.each([
    'node --test a.test.js',
    'node a.test.js',
    'node --test --test-reporter spec a.test.js',
    'node --test --test-reporter=junit a.test.js',
    'node --test --test-reporter=tap --test-reporter-destination=out.tap a.test.js',
    'NODE_OPTIONS=--test-reporter=dot node --test a.test.js',
    'npm test',
  ])('%s', async (command) => {
    const run = await workspaceWith(files(NOISE)).test(command);
    expect({ tests: run.tests, gaps: run.gaps, exitCode: run.exitCode }).toEqual({ tests, gaps: [], exitCode: 1 });
  });

  test.each([
    'node --test a.test.js; node a.test.js; printf "TAP version 13\\nok 1 other\\n1..1\\n"',
    'node --test lines.js',
    'node --test --test-reporter=spec lines.js a.test.js',
    'node a.test.js --test-reporter=dot',
    'node runs.js',
    'node forks.js',
    'node --test a.test.js | sed "s/^/    /"; echo "not ok 1 - outer"; echo 1..1',
  ])('the report agrees with the text: %s', async (command) => {
    const workspace = workspaceWith(files('""'));
    const { tests, gaps, log } = await workspace.test(command);
    expect({ tests, gaps }, log).toEqual(await workspace.fromText(command));
  });

  test.for([local, bubblewrap, docker])('in the $name sandbox', async (provider, context) => {
    if (provider === bubblewrap) needsBubblewrap(context);
    if (provider === docker) needsDocker(context, [TOOLBOX]);
    const { sandbox, spec, onHost } = await openSandbox(provider, { image: provider === docker ? TOOLBOX : null });
    writeFileSync(onHost('a.test.js'), files(NOISE)['a.test.js']);
    const commands = new TestCommands(TASK, sandbox, spec.folder, new AbortController().signal);
    const { reading, log } = await commands.test('node --test-reporter=dot a.test.js', 'unit');
    expect(summary(reading), log).toEqual({ tests, gaps: [] });
  });

  test('a test that exits is no pass', async () => {
    expect((await workspaceWith(files('""')).test('node exits.js')).tests.b).toBeUndefined();
  });

  test("the task's own report is left whole", async () => {
    const workspace = workspaceWith({
      ...files('""'),
      run: 'node --test --test-reporter=junit a.test.js >$PAWL_REPORT',
    });
    expect(await workspace.test('sh run')).toMatchObject({ tests, gaps: [] });
  });
});

describe('a command that works without the wrappers works with them', () => {
  const files = {
    'a.js': 'console.log("TAP version 13\\nok 1 a\\n1..1")',
    'run_pytest.sh': 'test "${PYTHONPATH:-src}" = src && node a.js',
  };

  test.each([
    'env -i "$(command -v node)" a.js',
    'PATH=/nowhere "$(command -v node)" a.js',
    'mkdir bin; ln -s "$(command -v node)" bin/js; PATH=$PWD/bin:$PATH js a.js',
    'mkdir bin; ln -s "$(command -v node)" bin/node; PATH=$PWD/bin:$PATH node a.js',
    'saved=$(command -v node); mkdir bin; ln -s /bin/false bin/node; PATH=$PWD/bin:$PATH; $saved a.js',
    'test -e "$(dirname "$(command -v node)")/npm" && node a.js',
    'sh run_pytest.sh',
  ])('%s', async (command) => {
    const run = await workspaceWith(files).test(command);
    expect(run, run.log).toMatchObject({ tests: { a: 'passed' }, gaps: [], exitCode: 0 });
  });
});

describe('Jest, Vitest and Mocha', () => {
  const files = (noise: string) => ({
    'package.json': '{}',
    'a.test.js': `describe('s # 1', () => {
        it('good', () => { process.stdout.write(${noise}); }); it('good', () => {}); it.skip('off', () => {});
        it('bad', () => { process.stdout.write(${noise}); throw new Error('the reason'); });
      });`,
    'hook.test.js': `describe('h', () => { afterAll(() => { throw new Error('x'); }); it('a', () => {}); });`,
    'crash.test.js': 'throw new Error("boom")',
  });

  test.each([
    ['jest -i --cacheDirectory=.cache', '--reporters=jest-junit', 'JEST_JUNIT_OUTPUT_FILE=$PAWL_REPORT'],
    ['vitest run --globals --no-cache', '--reporter=tap | cat', ''],
    ['mocha a.test.js', '--reporter=tap | cat', ''],
  ])('%s agrees with %s', async (command, flags, variables) => {
    const own = await workspaceWith(files('""')).test(`${variables} node_modules/.bin/${command} ${flags}`);
    expect(Object.values(own.tests)).toEqual(expect.arrayContaining(['passed', 'failed', 'skipped']));
    const { tests, gaps, log } = await workspaceWith(files(NOISE)).test(`node_modules/.bin/${command}`);
    expect({ tests, gaps }, log).toEqual({ tests: own.tests, gaps: own.gaps });
    expect(log).toContain('the reason');
  });

  test('`vitest bench` gets no reporter of tests', async () => {
    const workspace = workspaceWith({ 'own/node_modules/vitest.mjs': 'console.log(process.argv.slice(2).join());' });
    expect((await workspace.test('node own/node_modules/vitest.mjs run')).log).toContain('--reporter');
    expect((await workspace.test('node own/node_modules/vitest.mjs bench')).log).not.toContain('--reporter');
  });
});

test("Maven's reports are found without `reports`, and an old one is not read", async (context) => {
  needs(context, 'mvn');
  const workspace = workspaceWith({
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
      <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build>
    </project>`,
    'src/test/java/ATest.java': `public class ATest { @org.junit.Test public void a() { System.out.print(${NOISE}); } }`,
    'target/surefire-reports/old.xml': '<testsuite><testcase name="old"/></testsuite>',
  });
  const { tests, gaps } = await workspace.test('mvn -B -q test');
  expect({ tests, gaps }).toEqual({ tests: { 'ATest > a': 'passed' }, gaps: [] });
});

test("a plugin's reader comes before Maven's reports that the task did not name", async () => {
  const mvnw = `mkdir -p target/surefire-reports; echo '<testsuite><testcase name="a"/></testsuite>' >target/surefire-reports/a.xml`;
  const namesWith = async (read) => {
    const workspace = workspaceWith({ mvnw }, [{ name: 'own', read }]);
    await workspace.test('chmod +x mvnw');
    return Object.keys((await workspace.test('./mvnw test')).tests);
  };
  expect(await namesWith(() => ({ own: 'passed' }))).toEqual(['own']);
  expect(await namesWith(() => null)).toEqual(['a']);
});

describe('go test', () => {
  const files = (noise: string) => ({
    'go.mod': 'module m\ngo 1.20\n',
    'a_test.go': `package a
      import ("fmt"; "testing")
      func TestGood(t *testing.T) { fmt.Print(${noise}); t.Run("x y", func(t *testing.T) { t.Parallel() }); t.Run("off", func(t *testing.T) { t.Skip() }) }
      func Example() { fmt.Println("a")
        // Output: a
      }
      func TestBad(t *testing.T) { fmt.Println(${noise}); t.Error("the reason") }`,
    'exits/a_test.go': 'package a\nimport ("syscall"; "testing")\nfunc TestA(t *testing.T) { syscall.Exit(0) }',
    'leaks/a_test.go': `package a
      import ("os"; "os/exec"; "testing")
      func TestA(t *testing.T) { c := exec.Command("sh", "-c", "test -z $WAIT || while echo; do sleep 0.1; done"); c.Stdout = os.Stdout; c.Start() }`,
    'panics/a_test.go': 'package a\nimport "testing"\nfunc TestA(t *testing.T) { panic(1) }',
  });
  const tests = {
    'm > TestGood/x_y': 'passed',
    'm > TestGood/off': 'skipped',
    'm > TestBad': 'failed',
    'm > Example': 'passed',
  };

  test.for(['go test', 'go test -v', 'go test -json', 'GOFLAGS=-mod=mod go test -v=false'])(
    '%s',
    async (command, context) => {
      needs(context, 'go');
      const run = await workspaceWith(files(NOISE)).test(`${command} -vet=off .`);
      expect({ tests: run.tests, gaps: run.gaps, exitCode: run.exitCode }).toEqual({ tests, gaps: [], exitCode: 1 });
    },
  );

  test.for(['-cover -count=2 .', '-run Nothing .', '-run Good -bench . .'])(
    'the report agrees with the text: %s',
    async (flags, context) => {
      needs(context, 'go');
      const workspace = workspaceWith(files('""'));
      const { tests, gaps, log } = await workspace.test(`go test -vet=off ${flags}`);
      expect({ tests, gaps }, log).toEqual(await workspace.fromText(`go test -vet=off ${flags}`));
    },
  );

  test('a process that a test leaves behind does not hold up the command', async (context) => {
    needs(context, 'go');
    const run = await workspaceWith(files('""')).test('cd leaks; WAIT=yes go test -vet=off');
    expect(run).toMatchObject({ tests: { 'm/leaks > TestA': 'passed' }, gaps: [], exitCode: 0 });
  });

  test('the report agrees with the text, and the log says why a test failed', async (context) => {
    needs(context, 'go');
    const workspace = workspaceWith(files('""'));
    const { tests, gaps, log } = await workspace.test('go test -vet=off ./...');
    expect({ tests, gaps }).toEqual(await workspace.fromText('go test -vet=off ./...'));
    expect(failureText(log, 'm > TestBad')).toContain('the reason');
  });
});

describe('cargo test', () => {
  const files = (noise: string) => ({
    'Cargo.toml': '[package]\nname = "k"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': [
      ...['/// ```', '/// k::f();', '/// ```', 'pub fn f() {}'],
      `#[test] fn good() { print!(${noise}) }`,
      `#[test] fn bad() { print!(${noise}); panic!("the reason") }`,
      '#[test] #[ignore = "too slow"] fn off() {}',
      '#[test] #[should_panic(expected = "a")] fn other_panic() { panic!("b") }',
    ].join('\n'),
    'tests/exits.rs': `#[test] fn a() { print!(${noise}); std::process::exit(0) }`,
  });

  test('doc tests that share one binary keep their names', async (context) => {
    needs(context, 'cargo');
    const plain = files('""');
    const workspace = workspaceWith({ ...plain, 'Cargo.toml': plain['Cargo.toml'].replace('2021', '2024') });
    const { tests, gaps, log } = await workspace.test('cargo test --offline --doc');
    expect({ tests, gaps }, log).toEqual({ tests: { 'k > doc > src/lib.rs - f': 'passed' }, gaps: [] });
  });

  test('quiet and noisy runs agree with the text of a plain one', async (context) => {
    needs(context, 'cargo');
    const command = 'cargo test --offline --no-fail-fast';
    const plain = await workspaceWith(files('""')).fromText(`${command} -- --test-threads=2`);
    delete plain.tests['tests/exits.rs > a'];
    expect(plain.gaps).toEqual(['tests/exits.rs > ']);
    const workspace = workspaceWith(files(NOISE));
    for (const flags of ['-q', '-- --nocapture', '-q -- --nocapture --format terse --test-threads=1']) {
      const { tests, gaps, log } = await workspace.test(`${command} ${flags}`);
      expect({ tests, gaps }, log).toEqual(plain);
    }
  });
});

test("a command that reads a runner's last line gets that line", async (context) => {
  needs(context, 'pytest', 'python3 -m pytest --version');
  const workspace = workspaceWith({ 'test_a.py': 'def test_a(): pass\n' });
  const { log } = await workspace.test('python3 -m pytest | tail -1 | grep passed');
  expect(log).toContain('[exit code 0]');
});
