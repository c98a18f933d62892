import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, RUNNER, says, SHELL } from './history.js';
import { LOCAL, pawl, until } from './pawl.js';
import { scratch } from './scratch.js';

async function audit(path: string, flags: string[] = [], options = {}) {
  const out = join(scratch(), 'audit');
  const { exitCode, stdout, stderr } = await pawl(['audit', path, '--json', '--out', out, ...flags], options);
  const result = JSON.parse(stdout);
  const found = result.findings?.map(({ kind, test, commit, fixedBy }) => [kind, test, commit, fixedBy]);
  return { exitCode, stderr, result, found, out };
}

test('each kind of loss is found at its commit, in a project whose tests are recognised', async () => {
  const { path, commit, git } = repository();
  const suite = (...cases: string[]) =>
    `const { test } = require('node:test');\nconst assert = require('node:assert');\nconst calc = require('../calc.js');\n${cases.join('\n')}\n`;
  const is = (title: string, call: string, value: unknown) =>
    `test('${title}', () => {\n  assert.equal(calc.${call}, ${value});\n});`;
  const code = (add = 'a + b', half = 'a / 2') =>
    `exports.add = (a, b) => ${add};\nexports.half = (a) => ${half};\nexports.neg = (a) => -a;\n`;
  const [adds, halves, negates] = [
    is('adds', 'add(1, 2)', 3),
    is('halves', 'half(3)', 1.5),
    is('negates', 'neg(1)', -1),
  ];
  const sums = is('<b>sums</b>', 'add(1, 2)', 3);
  commit('Start', {
    'package.json': '{"scripts": {"test": "node --test"}}',
    'calc.js': code(),
    'test/calc.test.js': suite(adds, halves, negates),
  });
  const broke = commit('Break add', { 'calc.js': code('a - b') });
  const repaired = commit('Mend add', { 'calc.js': code() });
  const unbuilt = commit('Half an edit', { 'calc.js': 'exports.add = (' });
  const moved = commit('Rename and move', {
    'calc.js': code(),
    'test/calc.test.js': suite(halves, negates),
    'test/sum.test.js': suite(sums),
  });
  const rounded = [is('halves', 'half(3)', 1), is('squares', 'square(2)', 4)];
  const last = commit('Round down', { 'calc.js': code('a + b', 'a >> 1'), 'test/calc.test.js': suite(...rounded) });
  writeFileSync(join(path, 'calc.js'), 'not committed');
  const state = () => [
    git('status', '--porcelain', '--ignored'),
    git('for-each-ref'),
    readFileSync(join(path, '.git/index'), 'hex'),
  ];
  const before = state();

  const [accept, markdown] = ['accept.yaml', 'audit.md'].map((name) => join(scratch(), name));

  const first = await pawl(['audit', '--json', '--write-accept', accept, '--markdown', markdown], { cwd: path });
  const result = JSON.parse(first.stdout);
  expect(
    result.findings?.map(({ kind, test, commit, fixedBy }) => [kind, test, commit, fixedBy]),
    first.stderr,
  ).toEqual([
    ['broke', 'adds', broke, repaired],
    ['dropped', 'negates', last, null],
    ['rewritten', 'halves', last, null],
    ['never-passed', 'squares', last, null],
  ]);
  expect(result.findings[0]).toMatchObject({
    author: 'Night Agent',
    repairMs: 3_600_000,
    failure: expect.stringContaining('-1 == 3'),
  });
  expect(result.unbuilt).toMatchObject([{ commit: unbuilt, fixedBy: moved, tests: null }]);
  expect(result.renamed).toEqual([{ from: 'adds', to: '<b>sums</b>', commit: moved }]);
  expect(first.exitCode).toBe(1);
  expect(readFileSync(markdown, 'utf8')).toContain('## Audit: 3 open findings in 6 commits');
  expect(result.findings[2].diff).toContain('-  assert.equal(calc.half(3), 1.5);');
  expect(result.uncommitted).toBe(1);
  expect(state()).toEqual(before);

  commit('Tomorrow', { 'calc.js': `${code('a + b', 'a >> 1')}// A note.\n` });
  const next = await audit(path, ['--accept', accept]);
  expect(next.found).toHaveLength(4);
  expect(next.exitCode).toBe(0);
  const probes = readFileSync(join(next.out, 'trials/project/1/trace.jsonl'), 'utf8').match(
    /"type":"probed".*"cached":false/g,
  );
  expect(new Set(probes.map((line) => /"commit":(\d+)/.exec(line)[1]))).toEqual(new Set(['6']));
  expect(JSON.parse((await pawl(['score', next.out, '--json'])).stdout)).toEqual(next.result);
});

test('sampling bisects to the commits that a full walk names, and setup runs once for each manifest', async () => {
  const { path, commit } = repository();
  const counter = join(scratch(), 'setups');
  const tests = (b: string) => ({
    'tests/all.sh': says('a', 'a', 'good') + says('b', 'b', b) + `check 'set up' test -e installed\n`,
  });
  commit('Start', { 'run.sh': RUNNER, 'src/a': 'good', 'src/b': 'old', 'package.json': '{}', ...tests('old') });
  const changes = {
    3: tests('old|new'),
    9: { 'src/b': 'new' },
    14: { 'src/a': 'bad' },
    20: { 'package.json': '{"a": 1}' },
  };
  const hashes = Array.from({ length: 30 }, (_, n) => commit(`Step ${n}`, { 'src/n': String(n), ...changes[n] }));

  const { found, result } = await audit(path, [
    ...SHELL,
    '--every',
    '12',
    '--setup',
    `echo >>${counter}; touch installed`,
  ]);
  expect(found).toEqual([
    ['rewritten', 'b', hashes[9], null],
    ['broke', 'a', hashes[14], null],
  ]);
  expect(result.metrics.testedCommits).toBeLessThan(12);
  expect(readFileSync(counter, 'utf8')).toBe('\n\n');

  commit('Tomorrow', { 'src/n': 'later' });
  const next = await audit(path, [...SHELL, '--range', 'HEAD~..HEAD', '--setup', `echo >>${counter}; touch installed`]);
  expect([next.exitCode, next.result.ran.passed, readFileSync(counter, 'utf8')]).toEqual([0, 2, '\n\n']);
  expect(next.result.findings).toMatchObject([{ test: 'a', preexisting: true }]);
});

test('merges hide commits until they are asked for, and a flaky test is no finding', async () => {
  const { path, commit, git } = repository();
  const mark = join(scratch(), 'tried');
  const flaky = `once() { [ ! -e src/flake ] || ! mkdir ${mark} 2>/dev/null; }\ncheck 'flaky' once\n`;
  commit('Start', { 'run.sh': RUNNER, 'src/a': 'good', 'tests/a.sh': says('a', 'a', 'good') + flaky });
  git('checkout', '-qb', 'side');
  commit('Add a test', { 'src/s': 'good', 'tests/s.sh': says('s', 's', 'good') });
  const broke = commit('Break a', { 'src/a': 'bad' });
  git('checkout', '-q', 'main');
  commit('Add another', { 'src/flake': '', 'src/m': 'good', 'tests/m.sh': says('m', 'm', 'good') });
  git('merge', '-q', '--no-commit', 'side');
  const merge = commit('Merge, and lose a test', { 'tests/s.sh': null });

  const mainLine = await audit(path, [...SHELL, '--concurrency', '1']);
  expect(mainLine.found).toEqual([['broke', 'a', merge, null]]);
  expect(mainLine.result).toMatchObject({ flaky: ['flaky'], commits: 3, metrics: { hiddenCommits: 2 } });
  expect((await audit(path, [...SHELL, '--all-commits'])).found).toEqual([
    ['broke', 'a', broke, null],
    ['dropped', 's', merge, null],
  ]);
});

test('an audit that is killed goes on where it was', async () => {
  const { path, commit } = repository();
  const [log, gate, out] = ['log', 'gate', 'audit'].map((name) => join(scratch(), name));
  writeFileSync(log, '');
  const runner = `cat src/a >>${log}; while grep -q 2 src/a && [ ! -e ${gate} ]; do sleep 0.1; done\n${RUNNER}`;
  const hashes = ['0', '1', '2', '3'].map((n) =>
    commit(n, { 'run.sh': runner, 'src/a': n, 'tests/a.sh': says('a', 'a', '[012]') }),
  );

  const killed = pawl(['audit', path, ...SHELL, '--out', out, '--concurrency', '1', '--recheck', '0', '--no-cache']);
  await until(() => readFileSync(log, 'utf8') === '012');
  killed.kill('SIGKILL');
  await killed;
  const soFar = await pawl(['score', out, '--json']);
  expect([soFar.exitCode, JSON.parse(soFar.stdout)]).toMatchObject([
    3,
    { finished: false, metrics: { testedCommits: 2 } },
  ]);
  writeFileSync(gate, '');
  const { stdout, exitCode } = await pawl(['resume', out, '--json']);
  expect(JSON.parse(stdout).findings).toMatchObject([{ kind: 'broke', commit: hashes[3] }]);
  expect([exitCode, readFileSync(log, 'utf8')]).toEqual([1, '01223']);
});

test('a team chooses what blocks, and accepts a commit by a flag or a trailer', async () => {
  const { path, commit } = repository();
  const settings = 'test: sh run.sh\nmount: /\n';
  const tests = ['a', 'b', 'c'].map((name) => says(`- ${name}`, name, 'good')).join('');
  commit('Start', {
    '.pawl.yaml': settings,
    'run.sh': RUNNER,
    'src/a': 'good',
    'src/b': 'good',
    'tests/all.sh': tests,
  });
  const first = commit('Break a', { 'src/a': 'bad' });
  commit('Break b\n\nPawl-Accept: it is meant', { 'src/b': 'bad' });
  const markdown = join(scratch(), 'audit.md');

  const planned = JSON.parse((await pawl(['audit', path, '--dry-run', '--json'])).stdout);
  expect(planned).toMatchObject({ setup: null, suites: [{ command: 'sh run.sh' }], testFiles: ['tests/all.sh'] });
  const lenient = await audit(path, [...LOCAL, '--fail-on', 'dropped,unbuilt', '--markdown', markdown]);
  expect([lenient.exitCode, lenient.result.metrics.open, lenient.stderr]).toEqual([
    0,
    2,
    expect.stringContaining('`mount` reaches outside'),
  ]);
  expect(readFileSync(markdown, 'utf8')).toMatch(/: Break a\n[^]*^- \\- a$[^]*: Break b\n/m);
  const accepted = await audit(path, [...LOCAL, '--trust-trailers', '--accept-commit', 'HEAD~']);
  expect([accepted.exitCode, accepted.result.metrics.open]).toEqual([0, 0]);
  expect(readFileSync(join(path, '.pawl-accept.yaml'), 'utf8')).toContain(`- commit: ${first}`);
});

test('bad input is never a clean audit', async () => {
  const { path, commit } = repository();
  for (const n of ['1', '2']) commit(n, { 'tests/a.sh': n });
  mkdirSync(join(path, 'untracked'));
  const shallow = join(scratch(), 'shallow');
  execFileSync('git', ['clone', '-q', '--depth=1', `file://${path}`, shallow]);
  const accept = join(scratch({ 'accept.yaml': '- test: a\n  kind: broken\n' }), 'accept.yaml');
  const cases: [string, string[], RegExp][] = [
    [scratch(), [], /is not in a git repository/],
    [join(path, 'untracked'), [], /is not a git repository/],
    [shallow, [], /shallow clone.*git fetch --unshallow/],
    [path, ['--range', 'v9..HEAD'], /has no commit "v9"/],
    [path, ['--since', 'whenever'], /no time in the past/],
    [path, ['--accept', accept], /accept\.yaml:2.*broke/],
    [path, ['--test', 'echo fine', ...LOCAL], /reported no test at any commit[^]*fine/],
  ];
  for (const [where, flags, message] of cases) {
    const { exitCode, stderr } = await audit(where, flags);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  }
});
