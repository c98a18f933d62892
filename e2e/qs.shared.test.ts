import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent, inRepository, pawl, run } from './pawl.js';
import { scratch } from './scratch.js';

test('the real qs library is scored against its own test suite', async () => {
  const task = join(scratch(), 'qs');
  execFileSync('sh', [inRepository('../shared/tasks/make-qs'), task]);

  const oracle = await run(task, ['--agent', 'oracle']);
  expect(oracle.trial).toMatchObject({
    outcome: 'resolved',
    regressions: [],
    metrics: { testsPassed: 734, tests: 734 },
  });
  expect((await run(task, ['--agent', 'noop'])).trial.outcome).toBe('unresolved');

  const moves = agent(`git apply ${task}/gold/*.diff`, `sed -i "s/'+'/'-'/" lib/formats.js`);
  const { trial } = await run(task, [...moves, '--mount', `${task}/gold`, '--rounds', '2']);
  expect(trial.regressions.map(({ unit }) => unit)).toEqual(['stringify', 'stringify', 'stringify']);

  expect((await pawl(['check', task])).exitCode).toBe(0);
  expect((await run(task, ['--agent', 'noop'])).trial.metrics.tests).toBeGreaterThan(1);
});
