import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs, needsBubblewrap } from './needs.js';
import { run } from './pawl.js';
import { scratch, writeFiles } from './scratch.js';
import { problemFiles } from './slopcodebench-problem.js';

test("oracle resolves a problem, whose checkpoints get upstream's counts, beside one that lacks a file", async (context) => {
  needsBubblewrap(context);
  needs(context, 'PyPI', 'python3 -m pip index versions pytest');
  const problems = scratch();
  writeFiles(join(problems, 'say'), problemFiles());
  writeFiles(join(problems, 'torn'), problemFiles({}, { 'checkpoint_2.md': undefined }));
  const { result, trial } = await run(problems, ['--agent', 'oracle']);

  expect(trial).toMatchObject({ error: null, outcome: 'resolved', regressions: [] });
  expect(trial.slopCodeBench.checkpoints).toMatchObject([
    { passed: { core: 1, error: 1 }, strictPassRate: 1 },
    { passed: { regression: 1 }, total: { regression: 2 }, strictPassRate: 2 / 3, isolatedPassRate: 1 },
    { total: { core: 1, regression: 0 }, strictPassRate: 1 },
  ]);
  expect(result.trials[1]).toMatchObject({
    outcome: 'error',
    error: expect.stringContaining('checkpoint_2.md: missing'),
  });
}, 300_000);
