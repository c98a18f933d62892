import type { Procedure } from '../../activities/procedure.js';
import { tuneEvents, tuning } from './events.js';
import { tuneResult, type TuneResult } from './result.js';

/** Writes guidance for agents in a repository, and refines it with a model. */
export const tune: Procedure<never, TuneResult> = {
  name: 'tune',
  header: { tuning },
  events: tuneEvents,
  open: async (context, signal) => (await import('./tuner.js')).Tuner.open(context, signal),
  result: tuneResult,
};
