import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { PROCEDURES } from '../../dist/engine/procedures.js';
import { blankTask } from '../../dist/tasks/blank-task.js';
import { scratch } from '../../e2e/scratch.js';

test('a procedure that is only added to the list runs, is suspended, and resumes from its trace', async () => {
  const stopper = new AbortController();
  const square = vi.fn((number: number) => number * number);
  const toy = {
    name: 'squares',
    header: { upTo: z.int() },
    events: [z.object({ type: z.literal('squared'), value: z.int() })],
    plan: ({ upTo }) => ({ task: blankTask(scratch(), 'toy'), lanes: 1, header: () => ({ upTo }) }),
    open: async ({ record }, leaving) => ({
      next: () => [record.notesOf('squared').length + 1].filter((number) => number <= record.header.upTo),
      async run(number) {
        if (number === 3 && !stopper.signal.aborted) {
          stopper.abort();
          await new Promise((_, reject) => leaving.addEventListener('abort', () => reject(leaving.reason)));
        }
        return [{ type: 'squared', value: square(number) }];
      },
    }),
    result: (record) => record.notesOf('squared').map(({ value }) => value),
  };
  PROCEDURES.push(toy);
  // The engine reads the list as it loads.
  const { startProcedure } = await import('../../dist/engine/procedure/start.js');
  const { finishProcedure } = await import('../../dist/engine/procedure/finish.js');
  const { runFolders } = await import('../../dist/engine/folders/run-folders.js');

  const out = join(scratch(), 'run');
  const run = await startProcedure(toy, { upTo: 4, sandbox: 'local', out }, () => undefined);
  expect(await finishProcedure(toy, run, { signal: stopper.signal })).toMatchObject({ hasEnded: false, error: null });
  expect(await finishProcedure(toy, runFolders.existing(out))).toMatchObject({ hasEnded: true });
  expect(JSON.parse(readFileSync(join(out, 'result.json'), 'utf8'))).toEqual([1, 4, 9, 16]);
  expect(square).toHaveBeenCalledTimes(4);
});
