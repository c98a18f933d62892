import type { Procedure } from '../../activities/procedure.js';
import { history } from '../history/events.js';

/** Makes a task from a git history. */
export const mine: Procedure = {
  name: 'mine',
  header: { history },
  open: async (context, signal) => (await import('./steps.js')).openMining(context, signal),
  result: ({ header }) => header.history?.job,
};
