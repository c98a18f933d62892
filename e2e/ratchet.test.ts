import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordedTrials } from '../engine/replay/recorded-run.js';
import { agent, makeTask, pawl, roundFile, run, stateOf, traceOf } from './pawl.js';
import { scratch } from './scratch.js';
import { runFolders } from '../engine/folders/run-folders.js';

test('the ratchet undoes each round that ends with a regression, and says why', async () => {
  const task = makeTask({ a: [], b: ['a'], c: ['b'] });
  const moves = agent(
    'build a; claim a; commit',
    'build b; claim b; commit; rm a.two; echo kept > agent_plans/note; commit',
    'ls . agent_plans requirement_patches; git log --oneline | wc -l; build b c; claim b c; rm a.one',
    'rm a.two; commit; build a b; claim b',
    'build c; claim c; rm b.one',
  );
  const { trial, out } = await run(task, [...moves, '--ratchet', '--rounds', '5']);

  expect(stateOf(trial)).toEqual({ a: 'done', b: 'done', c: 'ready' });
  expect(trial).toMatchObject({
    protocol: 'assisted',
    stop: 'rounds',
    metrics: { rounds: 5, rollbacks: 3, checkpoints: 4 },
  });
  expect(trial.regressions).toMatchObject([{ unit: 'a', test: 'two', round: 4, fixedAt: expect.any(Number) }]);
  expect([trial.units.b.claimedInRound, trial.units.c.claimedInRound]).toEqual([4, null]);
  expect(traceOf(out).filter(({ type }) => type === 'checkpoint')).toHaveLength(8);

  expect(roundFile(out, 3, 'prompt.md')).toMatch(/unclaimed:\n\n- b\n- c\n[^]*rolled back[^]*- a: two/);
  expect(roundFile(out, 5, 'prompt.md')).not.toContain('rolled back');
  const seen = roundFile(out, 3).split(/\s+/);
  expect(seen).toEqual(expect.arrayContaining(['a.two', 'a.diff', 'note', '2']));
  expect(seen.filter((name) => name.startsWith('b.'))).toEqual([]);

  const { turns } = (await recordedTrials(await runFolders.open(out))).get('task')[0];
  expect(turns.map(({ feedback }) => feedback !== null)).toEqual([false, true, true, false, true]);
  expect(roundFile(out, 3, 'prompt.md')).toContain(turns[1].feedback);

  const regraded = await pawl(['regrade', out, '--json', '--out', join(scratch(), 'again')]);
  expect(JSON.parse(regraded.stdout).trials[0].metrics, regraded.stderr).toEqual(trial.metrics);
});
