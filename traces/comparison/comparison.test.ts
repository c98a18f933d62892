import { expect, test } from 'vitest';
import { FORMATS } from '../../cli/compare/formats.js';
import { scratch } from '../../e2e/scratch.js';
import { compareRuns } from './comparison.js';
import { RunFolder } from '../run-folder.js';

const HASH = '0'.repeat(64);

/** A run of one-unit tasks. Each string is a task, and each of its letters an attempt: Resolved, or Not. */
async function runOf(tasks: string[], rounds = 3) {
  const run = new RunFolder(scratch());
  const settings = {
    agent: 'a',
    model: null,
    loop: 'ralph',
    rounds,
    agentTimeMs: 1,
    roundTimeMs: null,
    pollMs: 0,
    recheck: 1,
    sandbox: 'local',
    mounts: [],
    env: [],
  };
  for (const [index, attempts] of tasks.entries()) {
    const units = [{ id: 'u', needs: [], tested: true }];
    const task = {
      id: `t${index}`,
      stored: HASH,
      digest: HASH,
      category: index < 2 ? 'small' : null,
      tags: ['all'],
      units,
    };
    for (const [attempt, letter] of [...attempts].entries()) {
      const change = { unit: 'u', [letter === 'R' ? 'passed' : 'failed']: ['x'], fault: null };
      const usage = { inputTokens: 90, outputTokens: 10, cachedTokens: 0, cacheWriteTokens: 0, cost: 1 };
      await run.trace(`trials/${task.id}/${attempt + 1}`).append(0, [
        { type: 'started', format: 1, task, attempt: attempt + 1, settings, unclaimed: 1 },
        { type: 'snapshot', trigger: 'start', tree: HASH, content: HASH },
        { type: 'checkpoint', checkpoint: 0, parent: null, snapshot: 1, units: [change], protectedChanges: [] },
        { type: 'model-call', provider: 'p', model: 'm', id: null, compaction: false, ...usage },
        { type: 'ended', stop: 'rounds' },
      ]);
    }
  }
  return run;
}

test('a run has pass@k, its cost for each resolved task, and breakdowns', async () => {
  const { summary } = await (await runOf(['RN', 'NN', 'RRN'])).score();
  expect(summary.passAtK).toEqual({ 1: expect.closeTo(7 / 18), 2: expect.closeTo(2 / 3) });
  expect(summary).toMatchObject({
    tokensPerResolved: expect.closeTo(1800 / 7),
    byCategory: { small: { tasks: 2, resolveRate: 1 / 4 } },
    byTag: { all: { tasks: 3 } },
  });
});

test('runs are paired on the tasks that they share, and a small difference is within noise', async () => {
  const [none, all, few] = [await runOf([...'NNNNNNN']), await runOf([...'RRRRRRR']), await runOf(['RR', 'RN'], 5)];
  const comparison = await compareRuns([
    ['none', none],
    ['=all|', all],
    ['few', few],
  ]);

  expect(comparison.differences.filter(({ metric }) => metric === 'resolveRate')).toMatchObject([
    {
      a: 'none',
      b: '=all|',
      tasks: 7,
      difference: 1,
      test: 'mcnemar',
      p: expect.closeTo(1 / 64, 10),
      withinNoise: false,
    },
    { a: 'none', b: 'few', tasks: 2, difference: 0.75, test: 'bootstrap', withinNoise: true },
    { tasks: 2, difference: -0.25, withinNoise: true },
  ]);
  expect(comparison.warnings[0]).toMatch(/none and few differ in tasks/);
  expect(comparison.warnings).toContain('none and few differ in budgets of rounds.');
  expect(FORMATS.csv(comparison)).toContain("'=all|,,resolved,7,,,,,blind,live,ralph,none,none,,,,,,,,,,,,");
  expect(FORMATS.markdown(comparison).join('\n')).toMatch(
    /\| =all\\\| \| none \| resolve rate \| 7 \| \+100\.0 .* better, but not after Holm \|/,
  );
});
