import type { TaskFormat } from '../../activities/format.js';

/** Pawl's own format. */
export const native: TaskFormat = {
  name: 'pawl',
  mainFiles: ['pawl.yaml', 'pawl.yml'],
  read: async (folder, mainFile) => (await import('./task.js')).readPawlTask(folder, mainFile),
  hasGoldPerUnit: true,
};
