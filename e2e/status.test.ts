import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { repository } from './history.js';
import { agent, LOCAL, makeTask, pawl, traceOf, until } from './pawl.js';
import { scratch } from './scratch.js';

test('status tells a live, a killed and a finished run apart', async () => {
  const cwd = scratch();
  const [out, waiting, go] = ['runs/first', 'waiting', 'go'].map((name) => join(cwd, name));
  onTestFinished(() => writeFileSync(go, ''));
  const status = async (...args: string[]) => JSON.parse((await pawl(['status', '--json', ...args], { cwd })).stdout);
  expect((await status()).error).toContain('no run in runs/');

  const wait = `touch ${waiting}; while [ -d ${cwd} ] && [ ! -e ${go} ]; do sleep 0.1; done`;
  const rounds = agent('build a; claim a', `${wait}; build b; claim b`);
  const running = pawl(['run', makeTask({ a: [], b: ['a'] }), '--out', out, '--poll', '0', ...LOCAL, ...rounds]);
  await until(() => existsSync(waiting));
  const midway = { outcome: 'unfinished', round: 2, frontier: ['b'], obligationsHeld: 2, regressions: 0 };
  expect(await status()).toMatchObject({ state: 'running', resume: null, trials: [midway] });

  const watching = pawl(['status', out, '--watch'], { cwd });
  await new Promise((resolve) => watching.stderr.once('data', resolve));
  running.kill('SIGKILL');
  const { stdout, stderr } = await watching;
  expect(stderr).toMatch(/running.*\n.*ago.*round 2.*2\/2 held.*frontier: b/);
  expect(stdout).toMatch(/interrupted[^]*Carry on with: pawl resume runs\/first/);

  writeFileSync(go, '');
  await pawl(['resume', out]);
  expect(await status(out)).toMatchObject({
    state: 'finished',
    resume: null,
    trials: [{ outcome: 'resolved', frontier: [], obligationsHeld: 4, lastEventAt: traceOf(out).at(-1).at }],
  });
});

test('status finds a procedure from the folder where it began, and shows its progress', async () => {
  const cwd = scratch();
  const [waiting, go] = ['waiting', 'go'].map((name) => join(cwd, name));
  onTestFinished(() => writeFileSync(go, ''));
  const { path, commit } = repository();
  commit('Start', { 'test/a': '' });
  commit('Add a file', { file: '' });
  const wait = `touch ${waiting}; while [ -d ${cwd} ] && [ ! -e ${go} ]; do sleep 0.1; done`;
  const command = `echo 1..1; if [ -e file ]; then echo ok 1 - a; else ${wait}; echo not ok 1 - a; fi`;
  const mining = pawl(['mine', path, '--test', command, '--out', 'task', ...LOCAL], { cwd });
  await until(() => existsSync(waiting));
  expect((await pawl(['status'], { cwd })).stdout).toMatch(/running +pawl mine of .*\n +Testing 1 commit/);
  expect((await pawl(['status'], { cwd: scratch() })).stderr).toContain('no run in runs/');

  writeFileSync(go, '');
  await mining;
  const { stdout } = await pawl(['status', '--json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ state: 'finished', procedure: 'mine', progress: null });
});
