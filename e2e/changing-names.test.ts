import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from './history.js';
import { needs } from './needs.js';
import { agent, LOCAL, makeTask, pawl, roundFile, run } from './pawl.js';
import { scratch } from './scratch.js';

const NODE_TESTS = `const { test } = require('node:test');
const { existsSync } = require('node:fs');
for (const file of ['a.one', 'a.two'])
  test('finds ' + crypto.randomUUID(), () => { if (!existsSync(file)) throw new Error('there is no ' + file); });
test('runs on ' + new Date(), () => {});
`;
const adds = (...files: string[]) => files.map((file) => `--- /dev/null\n+++ b/${file}\n@@ -0,0 +1 @@\n+x\n`).join('');

/** Go first compiles its standard library, which takes minutes on a busy machine. */
const COLD_GO = { timeout: 600_000 };

test('a task with changing names is sound, and against its lock one lasting failure is one regression', async () => {
  const task = makeTask(
    { a: { test: 'node --test a.test.js' }, b: [] },
    {},
    { 'hidden/a.test.js': NODE_TESTS, 'gold/a.diff': adds('a.one', 'a.two'), 'gold/b.diff': adds('b.one', 'b.two') },
  );
  expect((await pawl(['check', task, ...LOCAL])).exitCode).toBe(0);

  const rounds = agent('build a', 'rm a.one', 'touch other; cat "$PAWL_PROMPT"', 'build a b');
  const { trial, out } = await run(task, [...rounds, '--rounds', '4', '--feedback', 'tests', ...LOCAL]);
  expect(trial.outcome).toBe('resolved');
  expect(trial.regressions).toMatchObject([{ unit: 'a', brokeAt: 2, fixedAt: 4 }]);
  expect(readFileSync(join(task, 'pawl.lock.json'), 'utf8')).toContain(trial.regressions[0].test);
  expect(roundFile(out, 3)).toContain('there is no a.one');
});

test('a fixed date that the agent replaces with another is lost', async () => {
  const task = makeTask(
    { a: { test: 'echo 1..1; echo "ok 1 - knows $(cat day)"' }, b: [] },
    {},
    { 'base/day': '2020-01-01' },
  );
  const { trial } = await run(task, [...agent('printf 2020-06-30 > day'), '--rounds', '1', ...LOCAL]);
  expect(trial.regressions).toMatchObject([{ test: 'knows 2020-01-01', fixedAt: null }]);
});

test(
  'an audit of Go follows changing names, and finds a failure among them and a dropped row',
  COLD_GO,
  async (context) => {
    needs(context, 'go');
    const suite = (days: string) => `package calc
import ("fmt"; "math/rand"; "testing"; "time")
func TestAll(t *testing.T) {
	for _, day := range []string{${days}} { t.Run(day, func(t *testing.T) {}) }
	t.Run(fmt.Sprint("at ", time.Now()), func(t *testing.T) {})
	t.Run(fmt.Sprintf("pointer %p", t), func(t *testing.T) {})
	for n := 0; n < 2; n++ {
		t.Run(fmt.Sprintf("token %x", rand.Uint64()), func(t *testing.T) { if n >= Limit { t.Error("over the limit") } })
	}
}
`;
    const { path, commit } = repository();
    commit('Start', {
      'go.mod': 'module calc\n\ngo 1.20\n',
      'calc.go': 'package calc\nconst Limit = 2\n',
      'calc_test.go': suite('"2020-01-01", "2020-02-29"'),
    });
    const dropped = commit('Change a day', { 'calc_test.go': suite('"2020-01-01", "2020-03-01"') });
    const broke = commit('Lower the limit', { 'calc.go': 'package calc\nconst Limit = 1\n' });
    const { stdout } = await pawl(['audit', path, '--json', '--no-cache', '--out', join(scratch(), 'audit'), ...LOCAL]);
    const findings = JSON.parse(stdout).findings.filter(({ test }) => test.includes('/'));
    expect(findings).toMatchObject([
      { kind: 'dropped', commit: dropped, test: expect.stringContaining('2020-02-29') },
      {
        kind: 'broke',
        commit: broke,
        test: expect.stringContaining('token'),
        failure: expect.stringContaining('--- FAIL: TestAll/token_'),
      },
    ]);
  },
);

test('a mined task finds a changing test under its next name', async () => {
  const { path, commit } = repository();
  const token = '$(od -An -N8 -tx8 /dev/urandom | tr -d " ")';
  commit('Start', { 'test/run.sh': 'echo 1..1; echo ok 1 - starts\n' });
  commit('Draw a logo', {
    logo: 'x\n',
    'test/run.sh': `echo 1..2; echo ok 1 - starts; [ -e logo ] || printf 'not '; echo ok 2 - has a logo for ${token}\n`,
  });
  const task = join(scratch(), 'task');
  await pawl(['mine', path, '--out', task, '--test', 'sh test/run.sh', ...LOCAL]);
  expect(readFileSync(join(task, 'pawl.yaml'), 'utf8')).toContain('has a logo for *');
  expect((await run(task, ['--agent', 'oracle', ...LOCAL])).trial.outcome).toBe('resolved');
});
