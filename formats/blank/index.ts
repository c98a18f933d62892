import type { TaskFormat } from '../../activities/format.js';

/** The format of `blankTask`, which a procedure fills in. No folder holds one, and its agent has nothing to claim. */
export const blank: TaskFormat = {
  name: 'procedure',
  mainFiles: [],
  read: () => Promise.reject(new Error('a blank task has no folder')),
  open: ({ task }) => ({ prompt: () => `${task.instruction.trimEnd()}\n` }),
};
