import type { TaskFormat } from '../../activities/format.js';
import { InputError } from '../../dags/input-error.js';
import { isParallelLoop } from '../../dags/loops.js';

/** Harbor's format. Each step of a task is a unit and a round. */
export const harbor: TaskFormat = {
  name: 'harbor',
  mainFiles: ['task.toml'],
  read: async (folder, mainFile) => (await import('./task/task.js')).readHarborTask(folder, mainFile),
  testsInPlace: true,
  settings({ folder }, { options: { ratchet, feedback = [], loop } }) {
    if (!ratchet && feedback.length === 0 && !isParallelLoop(loop)) return {};
    throw new InputError(
      `${folder}: a Harbor task's rounds are its own steps. Leave out --ratchet, --feedback and --loop dynamic.`,
    );
  },
  open: async (context) => (await import('./trial/hooks.js')).harborHooks(context),
};
