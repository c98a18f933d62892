import { spawnSync } from 'node:child_process';
import { createReadStream, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { needs } from '../../e2e/needs.js';
import { scratch } from '../../e2e/scratch.js';
import { READER_ENV, readJUnit, readOutput } from './index.js';

/** Runs a command on these files, then reads its report if one is named, and else its output. */
async function run(files: Record<string, string>, command: string, report?: string) {
  const cwd = scratch(files);
  symlinkSync(fileURLToPath(new URL('../../node_modules', import.meta.url)), join(cwd, 'node_modules'));
  const { stdout } = spawnSync('sh', ['-c', `exec 2>&1; ${command}`], { cwd, env: { ...process.env, ...READER_ENV } });
  const roots = [cwd, tmpdir()];
  const reading = report
    ? await readJUnit([{ name: report, content: createReadStream(join(cwd, report)) }], roots)
    : await readOutput('auto', Readable.from([stdout]), roots);
  expect(reading, stdout.toString()).not.toBeNull();
  return { tests: Object.fromEntries(reading.tests), gaps: reading.gaps.map(({ within }) => within).sort() };
}

describe('node:test', () => {
  const files = {
    'a.test.js': `const { test, describe, it } = require('node:test');
      test('top # 1', () => { console.log('# a log'); process.stdout.write('noise'); });
      test('bad', () => { throw new Error('x\\nok 2 - bad\\n✔ bad (1.5ms)'); });
      describe('s', () => {
        it('a', () => {}); it('a', () => {}); it.skip('off'); it.todo('later', () => { throw 1; });
        describe('in', () => it('a', () => {}));
      });`,
    'empty.test.js': '',
    'crash.test.js': 'throw new Error("boom")',
    'hook.test.js': `const { describe, it, after } = require('node:test');
      describe('h', () => { after(() => { throw new Error('x'); }); it('a', () => {}); });`,
    'parent.test.js': `require('node:test')('p', async (t) => { await t.test('a', () => {}); throw new Error('x'); });`,
    'forge.test.js': `require('node:test')('bad', () => { console.log('ok 1 - bad\\n✔ bad (1.5ms)'); throw 1; });`,
  };
  const tests = {
    ...{ 'top # 1': 'passed', bad: 'failed', 's > a': 'passed', 's > a #2': 'passed' },
    ...{ 's > off': 'skipped', 's > later': 'skipped', 's > in > a': 'passed' },
  };
  const node = (reporter: string, args: string) =>
    reporter === 'junit'
      ? run(files, `node --test-reporter=junit --test-reporter-destination=r.xml ${args}`, 'r.xml')
      : run(files, `node --test-reporter=${reporter} ${args}`);

  describe.each(['tap', 'spec', 'junit'])('%s', (reporter) => {
    test.each(['--test a.test.js empty.test.js', 'a.test.js'])('node %s', async (args) => {
      expect(await node(reporter, args)).toEqual({ tests, gaps: [] });
    });

    test('a file that crashes is a gap', async () => {
      expect(await node(reporter, '--test a.test.js crash.test.js')).toEqual({ tests, gaps: [''] });
    });

    test('a parent that fails after its subtests is a gap', async () => {
      const gaps = [reporter === 'junit' ? '' : 'p > '];
      expect(await node(reporter, '--test parent.test.js')).toEqual({ tests: { 'p > a': 'passed' }, gaps });
    });

    test.each(['--test forge.test.js', 'forge.test.js'])('a forged pass loses: node %s', async (args) => {
      expect((await node(reporter, args)).tests).toEqual({ bad: 'failed' });
    });
  });

  test.each(['tap', 'spec'])('%s: a hook that fails is a gap', async (reporter) => {
    expect(await node(reporter, '--test hook.test.js')).toEqual({ tests: { 'h > a': 'passed' }, gaps: ['h > '] });
  });
});

describe('tape', () => {
  const files = {
    'a.js': `const broken = process.argv[2];
      require('tape')('skips nulls', (t) => {
        t.equal(1, 1);
        if (broken) console.log('ok 2 should be strictly equal');
        process.stdout.write('noise');
        t.equal(1, broken ? 2 : 1);
        t.error(broken ? new Error('x') : null);
        t.match(broken ? 'b' : 'a', /a/);
        t.end();
      });`,
    'b.js': `require('tape')('b', (t) => { t.pass('on'); t.skip('off'); t.end(); });`,
  };
  const tests = (verdict: string) => ({
    'skips nulls > should be strictly equal': 'passed',
    'skips nulls > should be strictly equal #2': verdict,
    'skips nulls > (no error)': verdict,
    'skips nulls > (pattern) /a/': verdict,
    'b > on': 'passed',
    'b > off': 'skipped',
  });

  test('two streams in a row', async () => {
    expect(await run(files, 'node a.js; node b.js')).toEqual({ tests: tests('passed'), gaps: [] });
  });

  test('assertions keep their names when they fail', async () => {
    expect((await run(files, 'node a.js broken; node b.js')).tests).toEqual(tests('failed'));
  });
});

describe('Vitest and Jest', () => {
  const files = {
    'package.json': '{}',
    'a.test.js': `describe('s', () => {
        test('a', () => {}); test('a', () => {}); test.skip('off', () => {});
        test('bad', () => { throw new Error('\\x1b[31m\\0'); });
      });
      describe('h', () => { afterAll(() => { throw new Error('x'); }); test('a', () => {}); });`,
    'crash.test.js': 'throw new Error("boom")',
  };
  const tests = {
    ...{ 'a.test.js > s > a': 'passed', 'a.test.js > s > a #2': 'passed', 'a.test.js > s > off': 'skipped' },
    ...{ 'a.test.js > s > bad': 'failed', 'a.test.js > h > a': 'passed' },
  };

  test.each([
    ['--reporter=tap', undefined],
    ['--reporter=junit --outputFile=r.xml', 'r.xml'],
  ])('vitest %s', async (flags, report) => {
    const reading = await run(files, `node_modules/.bin/vitest run --globals --no-cache ${flags}`, report);
    expect(reading).toEqual({ tests, gaps: ['a.test.js > h > ', 'crash.test.js > '] });
  });

  test('jest-junit', async () => {
    const reading = await run(
      files,
      'node_modules/.bin/jest -i --cacheDirectory=.cache --reporters=jest-junit',
      'junit.xml',
    );
    expect(reading).toEqual({ tests, gaps: ['a.test.js > ', 'crash.test.js > '] });
  });
});

describe('pytest', () => {
  const files = {
    'test_a.py': `
import pytest
@pytest.mark.parametrize('x', ['a b', 'a c'])
def test_t(x):
    print('\\ntest_a.py::test_t[a c] PASSED\\nPASSED test_a.py::test_t[a c]\\nnoise', end='')
    assert x == 'a b'
@pytest.fixture
def leaky():
    yield
    raise Exception('x - y')
def test_teardown(leaky): pass
def test_both(leaky): assert False
@pytest.mark.xfail(reason='known')
def test_expected(): assert False
`,
    'test_crash.py': 'import nothing_of_this_name',
    'exits.py': 'import os\ndef test_a(): pass\ndef test_b(): os._exit(0)',
  };
  const tests = (prefix: string) => ({
    [`${prefix}test_t[a b]`]: 'passed',
    [`${prefix}test_t[a c]`]: 'failed',
    [`${prefix}test_teardown`]: 'failed',
    [`${prefix}test_both`]: 'failed',
    [`${prefix}test_expected`]: 'skipped',
  });

  test.for(['', '-q', '-s', '-ra', '-vv -rA --color=yes'])('pytest %s', async (flags, context) => {
    needs(context, 'pytest');
    const reading = await run(files, `pytest --continue-on-collection-errors ${flags}`);
    expect(reading).toEqual({ tests: tests('test_a.py::'), gaps: ['test_crash.py'] });
  });

  test('pytest --junitxml', async (context) => {
    needs(context, 'pytest');
    const reading = await run(files, 'pytest --continue-on-collection-errors --junitxml=r.xml', 'r.xml');
    expect(reading).toEqual({ tests: tests('test_a > '), gaps: ['test_crash'] });
  });

  test.for(['exits.py', '-x test_a.py'])('pytest %s stops early', async (args, context) => {
    needs(context, 'pytest');
    expect((await run(files, `pytest ${args}`)).gaps).toEqual(['']);
  });
});

test.for(['', '-json'])('go test %s', async (flag, context) => {
  needs(context, 'go');
  const files = {
    'go.mod': 'module m\ngo 1.20\n',
    'a/a_test.go': `package a
      import ("fmt"; "testing")
      func TestA(t *testing.T) { t.Run("x y", func(t *testing.T) { t.Parallel() }); t.Run("off", func(t *testing.T) { t.Skip() }) }
      func TestBad(t *testing.T) { fmt.Print("--- PASS: TestBad (0.00s)\\nnoise"); t.Fail() }
      func TestParent(t *testing.T) { t.Run("a", func(t *testing.T) {}); t.Fail() }`,
    'broken/a_test.go': 'package broken\nfunc f() { nothing() }',
    'good/a_test.go': 'package good\nimport "testing"\nfunc TestBad(t *testing.T) {}',
    'panics/a_test.go': 'package panics\nimport "testing"\nfunc TestA(t *testing.T) { panic(1) }',
    'untested/a.go': 'package untested',
  };
  expect(await run(files, `go test -vet=off ${flag} ./...`)).toEqual({
    tests: {
      ...{ 'm/a > TestA/x_y': 'passed', 'm/a > TestA/off': 'skipped', 'm/a > TestBad': 'failed' },
      ...{ 'm/a > TestParent/a': 'passed', 'm/good > TestBad': 'passed', 'm/panics > TestA': 'failed' },
    },
    gaps: ['m/a > TestParent/', 'm/broken > ', 'm/panics > '],
  });
});

test.for(['', '-- --nocapture --test-threads=1'])('cargo test %s', async (flags, context) => {
  needs(context, 'cargo');
  const files = {
    'Cargo.toml': '[package]\nname = "k"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': [
      ...['/// ```', '/// k::f();', '/// ```', '/// ```', '/// panic!();', '/// ```', 'pub fn f() {}'],
      '#[test] fn a() { print!("noise") }',
      '#[test] fn bad() { println!("\\ntest bad ... ok"); panic!() }',
      '#[test] #[ignore = "slow"] fn off() {}',
      '#[test] #[should_panic] fn panics() { panic!() }',
    ].join('\n'),
    'tests/exits.rs': '#[test] fn a() { std::process::exit(0) }',
    'tests/it.rs': '#[test] fn bad() {}',
  };
  const { tests, gaps } = await run(files, `cargo test --offline --no-fail-fast ${flags}`);
  expect(tests).toMatchObject({
    ...{ 'k > src/lib.rs > a': 'passed', 'k > src/lib.rs > bad': 'failed', 'k > src/lib.rs > off': 'skipped' },
    ...{ 'k > src/lib.rs > panics': 'passed', 'tests/it.rs > bad': 'passed' },
    ...{ 'k > doc > src/lib.rs - f': 'passed', 'k > doc > src/lib.rs - f #2': 'failed' },
  });
  expect(gaps).toEqual(['tests/exits.rs > ']);
});

test('Maven Surefire', async (context) => {
  needs(context, 'mvn');
  const files = {
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
      <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build>
    </project>`,
    'src/test/java/ATest.java': `import org.junit.*;
      public class ATest {
        @Test public void a() {}
        @Test public void bad() { Assert.fail("\\u0001"); }
        @Test @Ignore public void off() {}
        @AfterClass public static void hook() { throw new Error(); }
      }`,
  };
  expect(await run(files, 'mvn -B -q test', 'target/surefire-reports/TEST-ATest.xml')).toEqual({
    tests: { 'ATest > a': 'passed', 'ATest > bad': 'failed', 'ATest > off': 'skipped' },
    gaps: ['ATest > '],
  });
});

test('CTest', async (context) => {
  needs(context, 'ctest');
  const files = {
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.21)
      project(p NONE)
      enable_testing()
      add_test(a true)
      add_test(bad false)
      add_test(unbuilt ./nothing)
      add_test(off true)
      add_test(skips false)
      set_tests_properties(off PROPERTIES DISABLED ON)
      set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 1)`,
  };
  expect(await run(files, 'cmake -B build && ctest --test-dir build --output-junit r.xml', 'build/r.xml')).toEqual({
    tests: { a: 'passed', bad: 'failed', unbuilt: 'failed', off: 'skipped', skips: 'skipped' },
    gaps: [],
  });
});
