import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent, LOCAL, makeTask, pawl, roundFile, run, stateOf } from './pawl.js';
import { scratch } from './scratch.js';

const creating = (unit: string) =>
  ['one', 'two'].map((name) => `--- /dev/null\n+++ b/${unit}.${name}\n@@ -0,0 +1 @@\n+x\n`).join('');
const removing = (path: string) => `--- a/${path}\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n`;
const RETIRING = { a: [], b: { needs: ['a'], retires: ['a'] } };

test('each round shows one more stage, takes no claim of a later one, and the default rounds reach the last', async () => {
  const units = { a: [], b: ['a'], c: ['b'], d: ['c'] };
  const rounds = Object.keys(units).map((unit) => `ls requirements; build ${unit}; claim ${unit} d`);
  const { trial, out } = await run(makeTask(units, { staged: true }), [...agent(...rounds), ...LOCAL]);
  expect([1, 2].map((round) => roundFile(out, round))).toEqual(['a.yaml\n', 'a.yaml\nb.yaml\n']);
  expect(roundFile(out, 2, 'prompt.md')).not.toContain('- c');
  expect(trial).toMatchObject({ outcome: 'resolved', protocol: 'blind', units: { d: { claimedInRound: 4 } } });
});

test('breaking a retired unit is no regression, not even to the ratchet', async () => {
  const flags = agent('build a; claim a', 'rm a.one; commit; build b; claim b');
  const { trial } = await run(makeTask(RETIRING, { staged: true }), [...flags, '--ratchet', ...LOCAL]);
  expect(trial).toMatchObject({ outcome: 'resolved', regressions: [], metrics: { rollbacks: 0, obligations: 2 } });
  expect(trial.units.a).toMatchObject({ state: 'done', retiredAt: 2 });
});

test('a retired unit that never passed holds nothing back, and is not done', async () => {
  const { trial } = await run(makeTask(RETIRING, { staged: true }), [
    ...agent('claim a', 'build b; claim b'),
    ...LOCAL,
  ]);
  expect([trial.outcome, stateOf(trial)]).toEqual(['unresolved', { a: 'ready', b: 'done' }]);
});

test('a later stage is neither an obligation nor claimed by a file from before it was shown', async () => {
  const flags = agent('build a b c; claim a b c; commit; rm c.one', 'true');
  const { trial } = await run(makeTask({ a: [], b: ['a'], c: ['b'] }, { staged: true }), [
    ...flags,
    '--rounds',
    '2',
    ...LOCAL,
  ]);
  expect(trial).toMatchObject({ regressions: [], units: { b: { state: 'done', claimedInRound: null } } });
});

test('gold may break the units that it retires', async () => {
  const gold = { 'gold/a.diff': creating('a'), 'gold/b.diff': creating('b') + removing('a.one') };
  const task = makeTask(RETIRING, { staged: true }, gold);
  const { exitCode, stdout } = await pawl(['check', task, '--repeat', '1', ...LOCAL]);
  expect(exitCode, stdout).toBe(0);
  expect((await run(task, ['--agent', 'oracle', ...LOCAL])).trial.outcome).toBe('resolved');
});

test.for([
  [{ a: [], b: { retires: ['a'] } }, [], 'retires "a", which it does not build on'],
  [RETIRING, ['--loop', 'dynamic'], 'Leave out --loop dynamic'],
])('%j with %j is refused', async ([units, flags, message]) => {
  const args = ['run', makeTask(units, { staged: true }), '--agent', 'noop', '--out', join(scratch(), 'run'), ...flags];
  expect(await pawl(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test('--show-graph gives each prerequisite and scope, and the result says so', async () => {
  const script = `cat requirements/b.yaml; echo '{"nodes": [{"id": "a"}], "edges": []}' > agent_plans/plan.json`;
  const task = makeTask({ a: [], b: { needs: ['a'], scope: ['b.*'] } });
  const { trial, out } = await run(task, [...agent(script), '--show-graph', '--rounds', '1', ...LOCAL]);
  expect(roundFile(out, 1)).toContain('needs:\n  - a\nscope:\n  - b.*\n');
  expect(trial).toMatchObject({ showGraph: true, metrics: { plan: { graphShown: true } } });
});
