import type * as Fs from 'node:fs';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { withTemporaryFolder } from '../../store/temporary-folder.js';
import { shownRuns } from './shown-runs.js';

// Permissions would not stop root, as which the tests may run.
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof Fs>();
  const readdirSync = (path: string, options: never): unknown => {
    if (path.includes('locked')) throw Object.assign(new Error('permission denied'), { code: 'EACCES' });
    return fs.readdirSync(path, options);
  };
  return { ...fs, readdirSync };
});

test('a folder that cannot be listed hides no other run, and is named once', async () => {
  const [before, run] = [process.cwd(), resolve('e2e/releases/0.1.0/run/trials')];
  await withTemporaryFolder('pawl-test-', async (folder) => {
    for (const name of ['open', 'locked']) cpSync(run, join(folder, 'runs', name, 'trials'), { recursive: true });
    mkdirSync(join(folder, 'runs/locked-experiment'));
    writeFileSync(join(folder, 'runs/locked-experiment/experiment.json'), '{}');
    process.chdir(folder);
    try {
      const warnings: string[] = [];
      const readRuns = await shownRuns([], (text) => warnings.push(text));
      await readRuns();
      expect((await readRuns()).map(({ name }) => name)).toEqual(['open']);
      expect(warnings).toEqual(['runs/locked is not shown, since it cannot be read: permission denied']);
    } finally {
      process.chdir(before);
    }
  });
});
