import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { run } from '../dist/index.js';
import { blankTask } from '../dist/tasks/blank-task.js';
import { scratch } from './scratch.js';

// The list of formats is the only part of the core that a new format changes.
vi.mock('../dist/engine/formats.js', async (original) => {
  /** Each line of files.txt names a file to make, after the one before it. */
  const toy = {
    name: 'toy',
    mainFiles: ['files.txt'],
    async read(folder, mainFile) {
      const names = readFileSync(mainFile, 'utf8').trim().split('\n');
      const units = names.map((id, index) => ({
        id,
        requirement: `Make the file ${id}.`,
        needs: names.slice(Math.max(0, index - 1), index),
        scope: [],
        tested: true,
        test: `test -f ${id}`,
        match: [],
      }));
      const blank = blankTask(folder.path, 'task');
      return { ...blank, format: 'toy', results: 'exit-code', units };
    },
    result: (record) => ({ toy: { files: record.header.task.units.length } }),
  };
  return { FORMATS: [...(await original()).FORMATS, toy] };
});

test('a format that is only added to the list is read, run and scored', async () => {
  const folder = scratch({ 'task/files.txt': 'one\ntwo\nthree\n' });

  const { result } = await run({
    tasks: [`${folder}/task`],
    agentCmd: 'touch one three',
    sandbox: 'local',
    rounds: 1,
    out: `${folder}/run`,
  });

  expect(result.trials).toMatchObject([{ outcome: 'unresolved', toy: { files: 3 } }]);
  expect(result.trials[0].units).toMatchObject({
    one: { state: 'done' },
    two: { state: 'ready' },
    three: { state: 'sealed' },
  });
});
