import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent, LOCAL, makeTask, pawl, processesWith, roundFile, run, taskFiles, traceOf, until } from './pawl.js';
import { scratch } from './scratch.js';

test.each([
  ['stalled', 2, ['--agent', 'noop', '--rounds', '0']],
  ['rounds', 2, [...agent('touch x', 'claim a', 'claim b'), '--rounds', '2']],
  ['rounds', 1, [...agent('touch x', 'claim a b'), '--loop', 'single']],
  ['claimed', 2, [...agent('claim a; : > requirement_patches/b.diff; exit 1', 'claim b')]],
  ['claimed', 2, [...agent('sleep 600', 'claim a b'), '--round-time', '2s']],
])('the loop stops as %s after %i rounds', async (stop, rounds, flags) => {
  const { trial } = await run(makeTask({ a: [], b: ['a'] }), [...flags, ...LOCAL]);
  expect(trial).toMatchObject({ stop, outcome: 'unresolved', metrics: { rounds } });
});

test('an agent that runs out of time is cut off, and its work is scored', async () => {
  const { trial } = await run(makeTask({ a: [] }, { agentTime: '3s' }), [...agent('build a; sleep 600'), ...LOCAL]);
  expect(trial).toMatchObject({ stop: 'time', outcome: 'resolved', metrics: { rounds: 1 } });
});

test('the agent gets the workspace contract, and from round 2 what is unclaimed, in no telling order', async () => {
  const task = makeTask({ zeta: [], mid: ['zeta'], alpha: ['mid'] });
  const look =
    'cmp - "$PAWL_PROMPT" && ls -d */ && cat requirements/mid.yaml && git status --short && echo "$GIVEN $TAKEN [$SECRET]"';
  const flags = [...agent(`${look}; claim mid`), ...LOCAL, '--rounds', '2', '--env', 'GIVEN=a=b', '--env', 'TAKEN'];
  const { out } = await run(task, flags, { env: { TAKEN: 'hunter2', SECRET: 'no' } });

  expect(roundFile(out, 1)).toBe(
    'agent_plans/\nagent_tests/\nrequirement_patches/\nrequirements/\nid: mid\nrequirement: Make mid.\na=b hunter2 []\n',
  );
  expect(roundFile(out, 1, 'prompt.md')).not.toMatch(/zeta|alpha/);
  expect(roundFile(out, 2, 'prompt.md')).toMatch(/unclaimed:\n\n- alpha\n- zeta\n$/);
  expect(JSON.stringify(traceOf(out))).not.toMatch(/hunter2|a=b/);
});

test('a folder of tasks runs with attempts, never more at once than --concurrency, and gates on the rate', async () => {
  const tasks = scratch({ ...taskFiles({ a: [] }, {}, {}, 'easy'), ...taskFiles({ b: [] }, {}, {}, 'hard') });
  const config = join(
    scratch({ 'run.yaml': 'attempts: 2\nconcurrency: 2\nrounds: 9\nsandbox: local\nfailUnder: 0.6\n' }),
    'run.yaml',
  );
  const { exitCode, result, out } = await run(tasks, [...agent('build a'), '--config', config, '--rounds', '1']);

  expect(exitCode).toBe(1);
  expect(result.summary).toMatchObject({ trials: 4, resolveRate: 0.5 });
  expect(result.trials.map(({ task, attempt, metrics }) => `${task} ${attempt} ${metrics.rounds}`)).toEqual([
    'easy 1 1',
    'easy 2 1',
    'hard 1 1',
    'hard 2 1',
  ]);
  const spans = result.trials
    .map(({ task, attempt }) => traceOf(out, task, attempt))
    .map((events) => [events[1].at, events.at(-1).at]);
  for (const [moment] of spans)
    expect(spans.filter(([from, to]) => from <= moment && moment < to).length).toBeLessThanOrEqual(2);
});

test('two runs at once in one folder do not collide', async () => {
  const [task, cwd] = [makeTask({ a: [] }), scratch()];
  const start = (moves) => pawl(['run', task, '--json', ...agent(moves), ...LOCAL], { cwd });
  const runs = await Promise.all([start('build a; claim a'), start('claim a')]);

  expect(runs.map(({ stdout }) => JSON.parse(stdout).summary.resolveRate)).toEqual([1, 0]);
  expect(readdirSync(join(cwd, 'runs'))).toHaveLength(2);
});

test('a trial longer than one workflow execution loses no checkpoint', async () => {
  const moves = agent('for i in $(seq 110); do echo $i > count; sh "$PAWL_SNAPSHOT"; done; build a; claim a');
  const { trial } = await run(makeTask({ a: [] }), [...moves, ...LOCAL, '--poll', '1h']);
  expect(trial).toMatchObject({ outcome: 'resolved', metrics: { checkpoints: 112, rounds: 1 } });
});

test.each([
  ['as it was left', () => {}, 'draft'],
  ['from the store, if its work folder is lost', (out) => rmSync(join(out, 'work'), { recursive: true }), ''],
])('after Ctrl-C, a moved run resumes %s', async (_, harm, draft) => {
  const [flags, out] = [scratch(), join(scratch(), 'run')];
  const wait = `[ -e ${flags}/go ] || { echo draft > draft; touch ${flags}/waiting; sleep 6001; }`;
  const moves = agent(
    'build a; claim a; echo note > ~/note; commit',
    `${wait}; cat ~/note draft; git log --oneline | wc -l; build b; claim b`,
  );
  const first = pawl(['run', makeTask({ a: [], b: ['a'] }), '--out', out, ...moves, ...LOCAL, '--poll', '0']);
  await until(() => existsSync(`${flags}/waiting`));
  first.kill('SIGINT');

  expect(await first).toMatchObject({ exitCode: 130, stderr: expect.stringContaining(`pawl resume ${out}`) });
  expect(await processesWith('sleep 6001')).toEqual([]);
  harm(out);
  const moved = `${out}-moved`;
  renameSync(out, moved);
  writeFileSync(`${flags}/go`, '');
  const { stdout, exitCode } = await pawl(['resume', moved, '--json']);

  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout).trials[0]).toMatchObject({ outcome: 'resolved', metrics: { rounds: 2, checkpoints: 3 } });
  expect(
    roundFile(moved, 2)
      .split('\n')
      .filter((line) => !line.startsWith('cat:'))
      .join('')
      .replace(/\s/g, ''),
  ).toBe(`note${draft}2`);
});

test('an agent that cannot start is an error, not a 0, and resume tries it again', async () => {
  const flag = join(scratch(), 'installed');
  const { exitCode, out, result, trial } = await run(makeTask({ a: [] }), [
    ...agent(`cat ${flag} && build a && claim a`),
    ...LOCAL,
  ]);

  expect(exitCode).toBe(3);
  expect(result.summary).toMatchObject({ errors: 1, resolveRate: null });
  expect(trial).toMatchObject({
    outcome: 'error',
    stop: 'error',
    error: expect.stringMatching(/could not start[^]*No such file/),
  });
  writeFileSync(flag, '');
  const resumed = JSON.parse((await pawl(['resume', out, '--json'])).stdout);
  expect(resumed.trials[0]).toMatchObject({ outcome: 'resolved', error: null, metrics: { rounds: 1 } });
});
