import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent, LOCAL, makeTask, pawl, roundFile, run, stateOf } from './pawl.js';
import { scratch } from './scratch.js';

const CHAIN = { a: [], b: ['a'], c: ['b'] };
const goldOf = (unit) =>
  ['one', 'two'].map((test) => `--- /dev/null\n+++ b/${unit}.${test}\n@@ -0,0 +1 @@\n+${unit}\n`).join('');
const GOLD = Object.fromEntries(Object.keys(CHAIN).map((unit) => [`gold/${unit}.diff`, goldOf(unit)]));
const TEMPORAL = process.env.PAWL_TEST_TEMPORAL ? ['--temporal', process.env.PAWL_TEST_TEMPORAL] : [];

test("an isolated trial has its ancestors' gold, and its own requirement alone", async () => {
  const task = makeTask({ ...CHAIN, aside: [] }, {}, { ...GOLD, 'gold/aside.diff': goldOf('aside') });
  const script = 'echo * requirements/*; u=$(basename requirements/* .yaml); [ $u = c ] || build $u; claim $u';
  const { result, out } = await run(task, ['--isolated', ...agent(script), ...LOCAL]);

  expect(result.trials.map((trial) => [trial.task, trial.isolatedUnit, trial.isolatedLayer, trial.outcome])).toEqual([
    ['task@a', 'a', 0, 'resolved'],
    ['task@aside', 'aside', 0, 'resolved'],
    ['task@b', 'b', 1, 'resolved'],
    ['task@c', 'c', 2, 'unresolved'],
  ]);
  const seen = roundFile(out, 1, 'agent.log', 'task@c').match(/\S+\.(one|yaml)/g);
  expect(seen).toEqual(['a.one', 'b.one', 'requirements/c.yaml']);

  const refused = await pawl(['run', makeTask(CHAIN), '--isolated', '--agent', 'noop']);
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining('this task has none')]);
});

test('a fork goes on with the files, claims and obligations of its checkpoint, and leaves the original as it was', async () => {
  const rounds = agent('build a; claim a; echo note > ~/note', 'cat ~/note; build b; claim b; rm a.two', 'claim c');
  const original = await run(makeTask(CHAIN), [...rounds, '--poll', '0', ...LOCAL]);
  const files = () => execSync('find . -type f -exec cksum {} + | sort', { cwd: original.out, encoding: 'utf8' });
  const before = files();
  const fork = async (checkpoint, ...flags) => {
    const out = join(scratch(), 'fork');
    const { stdout, stderr, exitCode } = await pawl([
      'fork',
      original.out,
      'task',
      checkpoint,
      '--json',
      '--out',
      out,
      ...TEMPORAL,
      ...flags,
    ]);
    return { ...JSON.parse(stdout), out, stderr, exitCode };
  };

  const same = await fork('1', '--attempts', '2');
  for (const trial of same.trials) {
    expect([stateOf(trial), trial.stop], same.stderr).toEqual([stateOf(original.trial), original.trial.stop]);
    expect(trial).toMatchObject({ forkedFrom: { run: 'run', task: 'task', checkpoint: 1 }, metrics: { rounds: 2 } });
  }
  expect(same.summary.recurrence).toMatchObject({ attempts: 2, tests: [{ unit: 'a', test: 'two', broke: 2 }] });
  expect(roundFile(same.out, 1)).toContain('note');
  expect(roundFile(same.out, 1, 'prompt.md')).toMatch(/## Round 2[^]*unclaimed:\n\n- b\n- c\n/);

  const repair = 'grep -q two "$PAWL_PROMPT" && touch a.two c.one c.two';
  const other = await fork('2', '--agent-cmd', repair, '--feedback', 'tests');
  expect(other.trials[0], other.stderr).toMatchObject({
    outcome: 'resolved',
    regressions: [{ unit: 'a', test: 'two', brokeAt: 2, fixedAt: 3 }],
    metrics: { rounds: 1 },
  });
  expect(roundFile(other.out, 1, 'prompt.md')).toContain('The work ends when the hidden tests pass.');
  expect(await fork('9')).toMatchObject({ exitCode: 2, error: expect.stringContaining('Choose from 0 to 2') });
  expect(files()).toBe(before);
});

test('a fork counts what the ratchet undid, and is refused where the ratchet would undo everything', async () => {
  const flags = ['--ratchet', '--rounds', '2', '--poll', '0', ...LOCAL];
  const { out } = await run(makeTask(CHAIN), [...agent('build a', 'rm a.one'), ...flags]);
  const fork = (checkpoint) => pawl(['fork', out, 'task', checkpoint, '--json', ...TEMPORAL]);
  expect(JSON.parse((await fork('1')).stdout).summary.recurrence.tests).toEqual([{ unit: 'a', test: 'one', broke: 1 }]);
  expect(await fork('2')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--no-ratchet') });
});
