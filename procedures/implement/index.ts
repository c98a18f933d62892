import { writeFile } from 'node:fs/promises';
import type { TaskFormat } from '../../activities/format.js';
import { InputError } from '../../dags/input-error.js';
import { descriptionOf } from './description.js';
import { committed, implementing } from './events.js';
import { implementationOf, type Implementation } from './result.js';

/** A task's id begins so if it is made of a plan. */
export const TASK_PREFIX = 'plan-';

/** A plan and a repository, as a task for the `dynamic` loop. It is here, and not in formats/, since it builds on the guard. */
export const planFormat: TaskFormat = {
  name: 'plan',
  mainFiles: [],
  read: () => Promise.reject(new Error('a plan has no task folder')),
  header: { implementing },
  events: [committed],
  open: async (context) => (await import('./hooks.js')).implementHooks(context),
  result: (record) => ({ implementation: implementationOf(record) }),

  async writeResults(run) {
    const [trial = ''] = run.trials();
    const record = trial.startsWith(`trials/${TASK_PREFIX}`) ? await run.trace(trial).read() : null;
    if (!record?.header.implementing) return;
    const implementation = implementationOf(record);
    await run.store.files.write('pull-request.md', descriptionOf(implementation));
    await writeDescription(implementation, record.header.implementing.markdown);
  },
};

export async function writeDescription(implementation: Implementation, path: string | null): Promise<void> {
  if (path === null) return;
  await writeFile(path, descriptionOf(implementation)).catch((error: Error) => {
    throw new InputError(`--markdown: ${error.message}. Make that file writable. The branch is complete.`);
  });
}
