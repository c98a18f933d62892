import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '../../e2e/scratch.js';
import { RunFolder, trialAddress } from '../../traces/run-folder.js';
import { applyUpstreamChange, upstreamChange } from '../../traces/state/upstream.js';
import { passAtEachK, writeUpstreamResults } from './results.js';
import { loopsbench } from './index.js';

const HASH = '0'.repeat(64);
const limits = { rounds: 0, agentTimeMs: 1, roundTimeMs: null, pollMs: 0, recheck: 0 };
const settings = { ...limits, agent: 'noop', model: null, loop: 'ralph', sandbox: 'docker', mounts: [], env: [] };

/** Each checkpoint is `[its parent, the status of the only test, LoopsBench's verdict]`. */
async function addTrial(run, id, checkpoints, stop, format = 'loopsbench') {
  const units = [{ id: 'u', needs: [], tested: true }];
  const task = { id, format, stored: HASH, digest: HASH, category: null, tags: [], units };
  const events = checkpoints.flatMap(([parent, status, resolved], checkpoint) => [
    { type: 'snapshot', trigger: 'commit', tree: HASH, content: HASH },
    {
      type: 'checkpoint',
      checkpoint,
      parent,
      snapshot: 2 * checkpoint + 1,
      units: [{ unit: 'u', [status]: ['t'], fault: null }],
      protectedChanges: [],
      upstream: resolved === undefined ? undefined : { resolved, reason: 'its exit code', tests: [['t', status]] },
    },
  ]);
  const started = { type: 'started', format: 1, task, attempt: 1, settings, unclaimed: 0 };
  await run.trace(trialAddress(id, 1)).append(0, [started, ...events, ...(stop ? [{ type: 'ended', stop }] : [])]);
}

test('both verdicts come from the traces, with the reason where they differ', async () => {
  const run = new RunFolder(scratch(), { formats: [loopsbench] });
  await addTrial(run, 'error', [[null, 'passed', true]], 'error');
  await addTrial(run, 'exit', [[null, 'passed', false]], 'claimed');
  await addTrial(
    run,
    'rollback',
    [
      [null, 'passed', true],
      [0, 'failed', false],
      [0, 'passed'],
    ],
    'claimed',
  );
  await addTrial(run, 'skipped', [[null, 'skipped', true]], 'rounds');
  await addTrial(run, 'unfinished', [[null, 'passed', true]], null);

  const { trials, summary } = await run.score();
  expect(trials.map(({ outcome, upstream }) => [outcome, upstream.resolved, upstream.difference])).toEqual([
    ['error', null, null],
    ['resolved', false, expect.stringContaining('as a whole')],
    ['resolved', true, null],
    ['unresolved', true, expect.stringContaining('skipped')],
    ['unfinished', null, null],
  ]);
  await writeUpstreamResults(run);
  const written = JSON.parse(readFileSync(join(run.path, 'results.json'), 'utf8'));
  expect(written).toMatchObject({ resolved_ids: ['rollback', 'skipped'], unresolved_ids: ['error', 'exit'] });
  expect(written.results.map((row) => row.final_test_results?.t)).toEqual([undefined, 'passed', 'passed', 'skipped']);
  expect([written.accuracy, summary.upstream.accuracy]).toEqual([0.5, 0.5]);
});

test("a run of Pawl's own tasks has no second verdict", async () => {
  const run = new RunFolder(scratch(), { formats: [loopsbench] });
  await addTrial(run, 'native', [[null, 'passed']], 'claimed', 'pawl');
  await writeUpstreamResults(run);
  expect(existsSync(join(run.path, 'results.json'))).toBe(false);
  expect(JSON.stringify(await run.score())).not.toContain('upstream');
});

test('pass@k is a mean over tasks, for the k that every task allows', () => {
  const rows = (task, verdicts) => verdicts.map((resolved) => ({ task_id: task, is_resolved: resolved }));
  expect([passAtEachK([]), passAtEachK(rows('a', [true]))]).toEqual([{}, {}]);
  const scores = passAtEachK([...rows('a', [true, false, false, null, false]), ...rows('b', Array(8).fill(false))]);
  expect(scores).toEqual({ 2: expect.closeTo(0.2, 12), 4: expect.closeTo(0.4, 12), 5: 0.5 });
});

test('differences add up to the last verdict, and a repeat adds none', () => {
  const verdict = fc.record({
    resolved: fc.constantFrom(true, false, null),
    reason: fc.constantFrom('a', 'b'),
    tests: fc.dictionary(fc.constantFrom('t', 'constructor', '__proto__'), fc.constantFrom('passed', 'error')),
  });
  const property = fc.property(fc.array(verdict), (verdicts) => {
    let state = null;
    for (const next of verdicts) {
      const change = upstreamChange(state, next);
      if (change) state = applyUpstreamChange(state, change);
      expect(state).toEqual({ ...next, tests: new Map(Object.entries(next.tests)) });
      expect(upstreamChange(state, next)).toBeUndefined();
    }
  });
  fc.assert(property, { seed: 4 });
});
