import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inRepository, pawl, run } from './pawl.js';
import { scratch } from './scratch.js';

test('the demo stops early, is continued, breaks a unit and repairs it', async () => {
  const { exitCode, stdout, stderr } = await pawl(['demo', '--json']);
  const [trial] = JSON.parse(stdout).trials;

  expect(exitCode).toBe(0);
  expect(trial).toMatchObject({
    agent: 'scripted',
    outcome: 'resolved',
    regressions: [{ unit: 'lexer', test: 'reads 1e3', brokeAt: 5, fixedAt: 8 }],
    metrics: {
      rounds: 3,
      tests: 44,
      firstRound: { resolved: false },
      plan: { edgePrecision: 11 / 12, edgeRecall: 11 / 13 },
    },
  });
  expect(stderr.match(/broke lexer › reads 1e3/g)).toHaveLength(1);
  expect(stderr).not.toContain('\x1b');
});

test('the example is sound, and its lock is what `check` writes', async () => {
  const task = join(scratch(), 'calc');
  cpSync(inRepository('examples/tasks/calc'), task, { recursive: true });
  rmSync(join(task, 'pawl.lock.json'));
  const { exitCode, stdout } = await pawl(['check', task, '--json', '--repeat', '1']);

  expect([exitCode, JSON.parse(stdout).faults]).toEqual([0, []]);
  expect(readFileSync(join(task, 'pawl.lock.json'), 'utf8')).toBe(
    readFileSync(inRepository('examples/tasks/calc/pawl.lock.json'), 'utf8'),
  );
});

test('the oracle resolves the example with one checkpoint for each patch, whatever the cadence', async () => {
  const { trial } = await run(inRepository('examples/tasks/calc'), ['--agent', 'oracle', '--poll', '0']);
  expect(trial).toMatchObject({
    outcome: 'resolved',
    stop: 'claimed',
    regressions: [],
    metrics: { checkpoints: 11, rounds: 1, plan: null },
  });
});
