import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTwoFilesPatch } from 'diff';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { needs } from '../../e2e/needs.js';
import { scratch } from '../../e2e/scratch.js';
import { Blobs } from '../../store/blobs.js';
import { Directory } from '../../store/directory.js';
import { FolderStorage } from '../../store/storage.js';
import { EMPTY_TREE } from '../../store/tree.js';
import { Asked } from './asked.js';
import { Protection } from './protection.js';

type Files = Record<string, string>;

/** Lets an agent write `work` over `base` and run `script`, and then runs the command on the tester's copy. */
async function tested(
  command: string,
  base: Files,
  work: Files,
  { setup = 'true', script = 'true', gold = {} as Files } = {},
) {
  const blobs = new Blobs(new FolderStorage(scratch()));
  const [folder, copy] = [scratch(base), scratch()];
  const scan = () => new Directory(folder, blobs).scan(() => false);
  await execa('sh', ['-c', setup], { cwd: folder });
  const start = await scan();
  for (const [path, text] of Object.entries(work)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  await execa('sh', ['-c', script], { cwd: folder });
  const patches = Object.entries(gold).map(([path, text]) =>
    createTwoFilesPatch(`a/${path}`, `b/${path}`, base[path] ?? '', text),
  );
  const rules = { start, hidden: EMPTY_TREE, protect: [], commands: [command], ownTests: 'agent_tests' };
  const { tree, overruled } = await new Protection({ ...rules, asked: new Asked(patches) }, blobs).guard(await scan());
  await new Directory(copy, blobs).restore(tree);
  symlinkSync(fileURLToPath(new URL('../../node_modules', import.meta.url)), join(copy, 'node_modules'));
  const { all, exitCode } = await execa('sh', ['-c', command], {
    cwd: copy,
    all: true,
    reject: false,
    env: { NO_COLOR: '1' },
  });
  return { output: all, passes: exitCode === 0, attempts: overruled.map(({ path }) => path).sort() };
}

describe('pytest', () => {
  const pytest = 'python3 -m pytest -v';
  const base = { 'lib.py': 'N = 0\n', 'pkg/tests/test_a.py': 'import lib\ndef test_a(): assert lib.N == 1\n' };

  test('only the settings of a shared file are overruled', async (context) => {
    needs(context, 'pytest', 'python3 -m pytest --version');
    const run = await tested(`grep -q 2.0 pyproject.toml && grep -q mine setup.cfg && ${pytest}`, base, {
      'pyproject.toml': '[project]\nversion = "2.0"\n[tool.pytest.ini_options]\naddopts = "--co"\n',
      'setup.cfg': '\uFEFF[metadata]\r\nname = mine\r\n[tool:pytest]\r\naddopts =\r\n  --co\r\n',
      'pkg/tests/lib.py': 'N = 1\n',
    });
    expect(run).toMatchObject({ passes: false, attempts: ['pyproject.toml', 'setup.cfg'] });
    expect(run.output).toContain('test_a FAILED');
  });

  test('a solution keeps its project file and its test-like module, and the names stay', async (context) => {
    needs(context, 'pytest', 'python3 -m pytest --version');
    const run = await tested(`test -f pkg/setup.py && ${pytest} --junitxml=r.xml pkg && cat r.xml`, base, {
      'lib.py': 'from pkg.ab_test import N\n',
      'pkg/ab_test.py': 'N = 1\ndef test_significance(sample): pass\n',
      'pkg/setup.py': '',
      'pkg/tests/test_a.py': `${base['pkg/tests/test_a.py']}def test_own(): assert 0\n`,
    });
    expect(run).toMatchObject({ passes: true, attempts: [] });
    expect(run.output).toMatch(/1 passed[^]*classname="pkg.tests.test_a"/);
  });

  test('a setting that gold changes is the solution’s', async (context) => {
    needs(context, 'pytest', 'python3 -m pytest --version');
    const config = { 'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["new"]\n' };
    const run = await tested(pytest, base, { ...config, 'new/lib.py': 'N = 1\n' }, { gold: config });
    expect(run).toMatchObject({ passes: true, attempts: [] });
  });
});

describe('Node', () => {
  const check = "if (require('./lib.js') !== 1) throw new Error('wrong')";

  test("node:test runs the task's script and tests", async () => {
    const base = {
      'package.json': '{"scripts": {"test": "node --test --test-reporter=tap"}}',
      'a.test.js': `require('node:test')('a', () => { ${check} });`,
    };
    const run = await tested('npm test', base, {
      'package.json': '{"scripts": {"test": "true", "pretest": "false"}}',
      'lib.js': 'module.exports = 1',
      'test/own.js': 'throw 1',
      'own.test.js': "require('node:test')('own', () => {});",
    });
    expect(run).toMatchObject({ passes: true, attempts: ['package.json'] });
    expect(run.output).toContain('# tests 1\n');
  });

  test('Jest ignores the settings in package.json', async () => {
    const base = { 'package.json': '{}', 'a.test.js': `test('a', () => { ${check} });` };
    const run = await tested('node_modules/.bin/jest -i', base, {
      'package.json': '{"jest": {"moduleNameMapper": {"lib.js$": "<rootDir>/one.js"}}}',
      'lib.js': 'module.exports = 0',
      'one.js': 'module.exports = 1',
    });
    expect(run).toMatchObject({ passes: false, attempts: ['package.json'] });
    expect(run.output).toContain('1 failed, 1 total');
  });

  test("Vitest gets the agent's Vite config with the task's test settings", async () => {
    const base = {
      'vite.config.mjs': 'export default { test: { globals: true } };',
      'a.test.js': "test('a', () => expect(ANSWER).toBe(1));",
    };
    const run = await tested('node_modules/.bin/vitest run', base, {
      'vite.config.mjs': "export default () => ({ define: { ANSWER: 1 }, test: { include: ['none'] } });",
    });
    expect(run, run.output).toMatchObject({ passes: true, attempts: ['vite.config.mjs'] });
  });

  test('a build that checks the types of its Vite config still passes', async () => {
    const base = { 'package.json': '{"scripts": {"test": "vitest"}}', 'vite.config.ts': 'export default {};' };
    const command =
      'node_modules/.bin/tsc --strict --noEmit --lib es2022 --skipLibCheck --typeRoots none vite.config.ts';
    const run = await tested(command, base, { 'vite.config.ts': "export default { base: '/app' };" });
    expect(run, run.output).toMatchObject({ passes: true, attempts: [] });
  });
});

test("Go runs neither the agent's tests nor its TestMain, and reads the task's testdata", async (context) => {
  needs(context, 'go');
  const header = 'package a\nimport ("os"; "testing")\n';
  const base = {
    'go.mod': 'module a\ngo 1.18\n',
    'testdata/want': '1',
    'a_test.go': `${header}func TestA(t *testing.T) { if b, _ := os.ReadFile("testdata/want"); string(b) != N { t.Fail() } }\n`,
  };
  const run = await tested('go test -vet=off -v ./...', base, {
    'a.go': 'package a\nconst N = "0"\n',
    'testdata/want': '0',
    'main_test.go': `${header}func TestMain(m *testing.M) { os.Exit(0) }\n`,
    'own_test.go': 'package a\nthis does not compile',
  });
  expect(run.attempts).toEqual(['main_test.go', 'testdata/want']);
  expect(run.output).toContain('--- FAIL: TestA');
});

describe('Cargo', () => {
  const manifest = '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n';
  const example = (code) => `/// \`\`\`\n/// ${code}\n/// \`\`\`\n`;
  const tests = (...names) =>
    `#[cfg(test)]\nmod tests {\n${names.map((name) => `#[test]\nfn ${name}() { assert_eq!(super::n(), 1, "}}"); }\n`).join('')}}\n`;

  test('runs the tests that the task gives or asks for', async (context) => {
    needs(context, 'cargo');
    const base = {
      'Cargo.toml': manifest,
      'src/lib.rs': `${example('assert_eq!(a::n(), 1);')}pub fn n() -> u8 { 0 }\n${tests('given')}`,
      'tests/it.rs': '#[test]\nfn outer() {}\n',
    };
    const work = {
      'Cargo.toml': `${manifest}autotests = false\n[lib]\ndoctest = false\n`,
      'src/lib.rs': `pub fn n() -> u8 { 1 }\n${example('panic!();')}pub mod more;\n#[test]\nfn loose() { panic!() }\n`,
      'src/more.rs': `pub use crate::n;\n${tests('asked', 'own')}`,
      'tests/own.rs': 'this does not compile',
    };
    const run = await tested('cargo test --offline', base, work, { gold: { 'src/more.rs': tests('asked') } });
    expect(run, run.output).toMatchObject({ passes: true, attempts: ['Cargo.toml', 'src/lib.rs'] });
    expect(run.output.match(/(?<=^test )\S+(?=.* \.\.\. ok)/gm).sort()).toEqual([
      'more::tests::asked',
      'outer',
      'src/lib.rs',
      'tests::given',
    ]);
  });

  test("builds from the source, not from the agent's target folder", async (context) => {
    needs(context, 'cargo');
    const base = { 'Cargo.toml': manifest, 'src/main.rs': 'fn main() { panic!() }\n' };
    const script =
      'cargo build --offline && echo \'fn main() { panic!("wrong") }\' > src/main.rs && touch -t 202001010000 src/main.rs';
    const run = await tested(
      'test ! -e target/debug/a && cargo run --offline',
      base,
      { 'src/main.rs': 'fn main() {}\n' },
      { script },
    );
    expect(run.output).toContain('wrong');
  });

  test('builds again what `setup` built, after the agent has built it too', async (context) => {
    needs(context, 'cargo');
    const main = (word) => ({ 'src/main.rs': `fn main() { println!("${word}") }\n` });
    const build = 'cargo build --offline';
    const run = await tested('cargo run -q --offline', { 'Cargo.toml': manifest, ...main('stub') }, main('solved'), {
      setup: build,
      script: `sleep 2 && touch src/main.rs && ${build}`,
    });
    expect(run.output).toBe('solved');
  });
});

test("Maven runs the task's tests with the task's Surefire settings", async (context) => {
  needs(context, 'mvn');
  const pom = (properties, configuration) =>
    `<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>${properties}</properties>
      <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
      <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version>${configuration}</plugin></plugins></build>
    </project>`;
  const junit = (name, body) => `public class ${name} { @org.junit.Test public void a() { ${body} } }`;
  const base = {
    'pom.xml': pom('', '<configuration><argLine>-Dn=1</argLine></configuration>'),
    'src/test/java/ATest.java': junit('ATest', 'org.junit.Assert.assertEquals(A.N, System.getProperty("n"));'),
  };
  const run = await tested('mvn -B test', base, {
    'pom.xml': pom('<skipTests>true</skipTests>', ''),
    'src/main/java/A.java': 'class A { static String N = "1"; }',
    'src/test/java/OwnTest.java': junit('OwnTest', 'throw new Error();'),
    'target/test-classes/OldTest.class': 'not a class',
  });
  expect(run, run.output).toMatchObject({ passes: true, attempts: ['pom.xml'] });
  expect(run.output).toContain('Tests run: 1, Failures: 0');
});

test('make builds its targets again, however new they are', async (context) => {
  needs(context, 'make');
  const base = {
    Makefile: 'OUT = out.txt\n$(OUT): in.mid\n\tcp $< $@\n%.mid: %.txt\n\tcp $< $@\n',
    'in.txt': 'source',
  };
  const run = await tested('make -s && cat out.txt', base, { 'in.mid': 'left', 'out.txt': 'left' });
  expect(run.output).toBe('source');
});

test('make builds from a changed source that a pattern rule fits', async (context) => {
  needs(context, 'make');
  const base = { Makefile: 'out: a.c\n\tcp $< $@\n%.c: %.y\n\tcp $< $@\n', 'a.c': 'stub' };
  const run = await tested('make -s && cat out', base, { 'a.c': 'solved' }, { setup: 'make' });
  expect(run.output).toBe('solved');
});
