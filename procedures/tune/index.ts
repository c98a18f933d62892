import type { Procedure } from '../../activities/procedure.js';
import { tuneEvents, tuning } from './events.js';
import type { TuneOptions } from './plan.js';
import { progressOf } from './progress.js';
import { tuneResult, type TuneResult } from './result.js';

export { VERDICTS_IN_WORDS } from './progress.js';
export { writeTarget as writeGuidance } from './target.js';

/** In the run's folder. */
export const GUIDANCE_FILE = 'guidance.md';

/** Writes guidance for agents in a repository, and refines it with a model. */
export const tune: Procedure<TuneOptions, TuneResult> = {
  name: 'tune',
  header: { tuning },
  events: tuneEvents,
  plan: async (options) => (await import('./plan.js')).planTuning(options),
  open: async (context, signal) => (await import('./steps.js')).TuneSteps.open(context, signal),
  progress: progressOf,
  result: tuneResult,
  async keep({ store }, { versions, guidance }) {
    for (const { version, text } of versions) await store.files.write(`versions/${version}.md`, text);
    await store.files.write(GUIDANCE_FILE, guidance);
  },
};
