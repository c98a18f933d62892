import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent, LOCAL, makeTask, pawl, run } from './pawl.js';
import { scratch } from './scratch.js';

const ONCE = [...LOCAL, '--rounds', '1'];
const adding = (...files) => files.map((file) => `--- /dev/null\n+++ b/${file}\n@@ -0,0 +1 @@\n+x\n`).join('');
const goldFor = (unit) => ({ [`gold/${unit}.diff`]: adding(`${unit}.one`, `${unit}.two`) });

test('a unit that gold fails here too is an error, until a regrade in a mended environment', async () => {
  const tool = join(scratch(), 'tool');
  const task = makeTask({ a: [] }, { test: `cat ${tool} && sh check.sh a` }, goldFor('a'));
  const { exitCode, trial, out, result } = await run(task, [...ONCE, ...agent('build a; claim a')]);
  expect(trial).toMatchObject({ outcome: 'error', stop: 'claimed', units: { a: { cause: 'infrastructure' } } });
  expect(trial.error).toMatch(/^gold fails a here too.*pawl regrade.*No such file/s);
  expect([exitCode, result.summary.resolveRate]).toEqual([3, null]);

  writeFileSync(tool, '');
  const json = async (...args) => JSON.parse((await pawl([...args, '--json'])).stdout).trials[0];
  expect(await json('resume', out)).toMatchObject({ outcome: 'error' });
  expect(await json('regrade', out, ...LOCAL)).toMatchObject({ outcome: 'resolved', error: null });
});

test('gold is tested once for all attempts, and the agent is blamed if it passes', async () => {
  const tally = join(scratch(), 'tally');
  const task = makeTask({ a: [] }, { test: `cat a.one >> ${tally}; sh check.sh a` }, goldFor('a'));
  const { result } = await run(task, [...ONCE, '--agent', 'noop', '--attempts', '3']);
  expect(result.trials.map(({ outcome }) => outcome)).toEqual(['unresolved', 'unresolved', 'unresolved']);
  expect(readFileSync(tally, 'utf8')).toBe('x\n');
});

test.for([
  ['with --no-control', { 'gold/a.diff': adding('a.one') }, ['--no-control']],
  ['for a unit that has no patch', goldFor('b'), []],
  ['if gold does not apply', { 'gold/a.diff': adding('README') }, []],
])('there is no control %s', async ([, gold, flags]) => {
  const { trial } = await run(makeTask({ a: [], b: [] }, {}, gold), [...ONCE, ...agent('build b'), ...flags]);
  expect(trial.outcome).toBe('unresolved');
});

test('what a task gives away is said, and is no gain, in a sealed unit too', async () => {
  const given = { 'base/free.one': '', 'base/free.two': '', 'base/b.one': '' };
  const task = makeTask({ free: [], a: [], b: ['a'], c: ['b'] }, {}, given);
  const { trial, result, out } = await run(task, [...ONCE, ...agent('build a')]);
  expect(trial.metrics).toMatchObject({ gainRate: 2 / 5, passingAtStart: { units: 1, tests: 3 } });
  expect(result.summary.gainRate).toBe(2 / 5);
  const { stdout } = await pawl(['score', out]);
  expect(stdout).toContain('1 of 4 units in task already passed before the agent started');
  expect(stdout).toContain('cost unknown');
  expect((await run(task, [...ONCE, '--agent', 'noop'])).trial.metrics.gainRate).toBe(0);
});
