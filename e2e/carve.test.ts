import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs } from './needs.js';
import { inRepository, LOCAL, pawl, run } from './pawl.js';
import { scratch } from './scratch.js';

const read = (task, path) => readFileSync(join(task, path), 'utf8');
const filesWith = (text, folder) =>
  execFileSync('sh', ['-c', 'grep -rlF "$0" . || true', text], { cwd: folder }).toString();

async function carve(files, flags = []) {
  const task = join(scratch(), 'task');
  const { exitCode, stdout, stderr } = await pawl([
    'carve',
    scratch(files),
    '--out',
    task,
    '--json',
    ...LOCAL,
    ...flags,
  ]);
  return { exitCode, stderr, task, carving: exitCode === 0 ? JSON.parse(stdout) : expect.fail(stderr) };
}

async function expectSound(task) {
  const [oracle, noop] = await Promise.all(['oracle', 'noop'].map((agent) => run(task, ['--agent', agent, ...LOCAL])));
  expect(oracle.trial.outcome).toBe('resolved');
  expect(Object.values(noop.trial.units).map(({ state }) => state)).not.toContain('done');
}

const WORDS = `def _clean(text):
    return "".join(letter if letter.isalnum() else " " for letter in text.lower())


def pattern():
    return "-"


SEPARATOR = pattern()


def words(text):
    """The words of a text, in lower case."""
    cleaned_text = _clean(text)
    found_words = [word for word in cleaned_text.split(" ") if word]
    return found_words


def slug(text):
    """The words, joined by dashes."""
    return SEPARATOR.join(words(text))


def unused():
    return 0
`;
const WORDS_TESTS = `import words
def test_words(): assert words.words("A, b") == ["a", "b"]
def test_slug(): assert words.slug("A, b") == "a-b"
def test_separator(): assert words.SEPARATOR == "-"
def test_broken(): assert False
`;
const PYTEST = ['--test', 'pytest', '--setup', 'none'];

test('carves a Python library into a task that holds no copy of its answer', async (context) => {
  needs(context, 'pytest');
  const copies = { 'old/words.py.txt': WORDS, 'release/words.tgz': '' };
  const files = { ...copies, 'words.py': WORDS, 'tests/test_words.py': WORDS_TESTS, 'conftest.py': '' };
  const setup = 'mkdir -p "$HOME/.cache/pip/wheels"';
  const { task, carving, stderr } = await carve(files, ['--test', 'pytest', '--setup', setup, '--units', '2']);

  expect(stderr).toContain('words.py::slug: needed by 1 test');
  expect(carving).toMatchObject({
    units: [
      { id: 'slug', needs: ['words'] },
      { id: 'words', helpers: ['words.py::_clean'], guards: [expect.stringContaining('test_separator')] },
    ],
    kept: { atImport: ['words.py::pattern'], untested: ['words.py::unused'] },
    leftOut: [{ test: expect.stringContaining('test_broken'), reason: 'fails' }],
    removedFiles: Object.keys(copies),
    commands: { setup: expect.stringContaining('rm -rf "$HOME"/.cache/pip') },
  });
  expect(read(task, 'base/words.py')).toContain('"""The words, joined by dashes."""');
  expect(filesWith('_clean', join(task, 'base'))).toBe('');
  await expectSound(task);
});

test('carves the difference between a skeleton and its solution', async (context) => {
  needs(context, 'pytest');
  const lab = (a, b) => `def double(n):\n    ${a}\n\n\ndef quadruple(n):\n    ${b}\n`;
  const start = lab('pass  # Your code here.', 'pass');
  const tests =
    'from lab import *\ndef test_double(): assert double(2) == 4\ndef test_quadruple(): assert quadruple(2) == 8\n';
  const { task, carving } = await carve(
    { 'lab.py': lab('return 2 * n', 'return double(double(n))'), 'test_lab.py': tests },
    [...PYTEST, '--units', '2', '--skeleton', scratch({ 'lab.py': start })],
  );
  expect(carving.edges).toMatchObject([{ from: 'double', to: 'quadruple' }]);
  expect(read(task, 'base/lab.py')).toBe(start);
  await expectSound(task);
});

const SUMS = 'exports.add = (a, b) => a + b;\nexports.negate = (a) => -a;\n';
const RUNNERS = {
  mocha: (name, call, expected) =>
    `describe('${name}', () => { const got = require('..').${call}; it('works', () => require('assert').equal(got, ${expected})); });`,
  tape: (name, call, expected) =>
    `require('tape')('${name}', (t) => { t.equal(require('..').${call}, ${expected}); t.end(); });`,
};

test.for(Object.entries(RUNNERS))('under %s, a stub that throws fails only its own tests', async ([runner, testOf]) => {
  const modules = inRepository('node_modules');
  const command = `NODE_PATH=${modules} ${modules}/.bin/${runner} ${runner === 'mocha' ? '--reporter=tap ' : ''}test/*.js`;
  const tests = [testOf('add', 'add(1, 2)', 3), testOf('negate', 'negate(1)', -1)].join('\n');
  const flags = ['--test', command, '--setup', 'none', '--units', '2'];
  const { task, carving } = await carve({ 'index.js': SUMS, 'test/sums.js': tests }, flags);
  expect(carving).toMatchObject({ width: 2, edges: [] });
  await expectSound(task);
});

test('under tape, code that never calls back and leaves a timer fails only its own tests', async () => {
  const modules = inRepository('node_modules');
  const code = `exports.later = (done) => setTimeout(done);\nexports.negate = (a) => -a;\n`;
  const later = `require('tape')('later', (t) => require('..').later(() => { t.pass(); t.end(); }));`;
  const tests = `${later}\n${RUNNERS.tape('negate', 'negate(1)', -1)}`;
  const flags = ['--test', `NODE_PATH=${modules} ${modules}/.bin/tape test/*.js`, '--setup', 'none', '--units', '2'];
  const { task } = await carve({ 'index.js': code, 'test/a.js': tests }, flags);
  const wrong = 'exports.later = () => {}; exports.negate = (a) => { setInterval(() => {}, 99); return -a; };';
  const { trial } = await run(task, ['--agent-cmd', `echo '${wrong}' > index.js`, '--rounds', '1', ...LOCAL]);
  expect([trial.units.later.state, trial.units.negate.state]).toEqual(['ready', 'done']);
});

test('in Go, a stub that panics fails only its own tests', { timeout: 400_000 }, async (context) => {
  needs(context, 'go');
  const testOf = (name, expected) =>
    `func Test${name}(t *testing.T) { if ${name}("aB") != "${expected}" { t.Fail() } }\n`;
  const codeOf = (name) => `func ${name}(s string) string {\n\treturn strings.To${name}(s)\n}\n`;
  const files = {
    'go.mod': 'module example.com/cases\n\ngo 1.19\n',
    'cases.go': `package cases\n\nimport "strings"\n\n${codeOf('Upper')}\n${codeOf('Lower')}`,
    'cases_test.go': `package cases\n\nimport "testing"\n\n${testOf('Upper', 'AB')}${testOf('Lower', 'ab')}`,
  };
  const { task, carving } = await carve(files, ['--units', '2']);
  expect(carving).toMatchObject({ width: 2, edges: [] });
  expect((await run(task, ['--agent', 'oracle', ...LOCAL])).trial.outcome).toBe('resolved');
});

test.for([
  ['has no test files', { 'index.js': SUMS }, []],
  ['The languages are Python', { 'lib.rb': 'def a; 1; end\n', 'test/a_test.rb': '' }, []],
  ['no test passes before carving', { 'index.js': SUMS, 'test/a.js': '' }, ['--test', 'false']],
  ['no function to carve is in such a file', { 'index.js': SUMS, 'test/a.js': '' }, ['--only', 'src']],
])('says that it %s, and writes nothing', async ([message, files, flags]) => {
  const out = join(scratch(), 'task');
  const { exitCode, stderr } = await pawl(['carve', scratch(files), '--out', out, ...LOCAL, ...flags]);
  expect(stderr).toContain(message);
  expect(exitCode).toBe(2);
  expect(existsSync(out)).toBe(false);
});
