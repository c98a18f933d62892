import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeTask, taskFiles } from '../../e2e/pawl.js';
import { scratch } from '../../e2e/scratch.js';
import { readRunOptions } from '../options/run-options.js';
import { createRun } from '../run/create-run.js';
import { BUILT_IN } from '../run/parts.js';
import { planRun } from '../run/plan-run.js';
import { selectTasks } from '../run/select-tasks.js';
import { selectReplay } from './plan.js';

const quiet = () => undefined;

test('what cannot be replayed is refused, with the way out', async () => {
  const task = makeTask({ a: [] });
  const options = await readRunOptions({ agent: 'noop', sandbox: 'local', out: join(scratch(), 'run') });
  const run = await createRun(await planRun(await selectTasks([task], {}, quiet), options, BUILT_IN, quiet), quiet);
  const replay = (...named: string[]) => selectReplay(run.path, named, {}, quiet);
  await expect(replay()).rejects.toThrow(/no scored trial of task\. Finish it with `pawl resume`/);
  await expect(replay(scratch(taskFiles({ a: [] }, {}, {}, 'other')))).rejects.toThrow(
    /no trial of other, only of task/,
  );

  const tree = '0'.repeat(64);
  await run
    .trace('trials/task/1')
    .append(1, [
      { type: 'snapshot', trigger: 'start', tree, content: tree },
      { type: 'checkpoint', checkpoint: 0, parent: null, snapshot: 1, units: [], protectedChanges: [] },
      { type: 'round-started', round: 1 },
      { type: 'round-ended' },
      { type: 'ended', stop: 'rounds' },
    ]);
  await expect(replay()).rejects.toThrow(/snapshots of task cannot be read/);
  writeFileSync(join(task, 'hidden/check.sh'), 'true');
  await expect(replay()).rejects.toThrow(/another version of .*task/);
  rmSync(task, { recursive: true });
  await expect(replay()).rejects.toThrow(/task is not where the run left it\. Name the tasks/);
});
