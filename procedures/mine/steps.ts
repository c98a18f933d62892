import type { ProcedureSteps } from '../../activities/procedure.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { permanentFailure } from '../../activities/trial/failures.js';
import { BAD_INPUT, InputError } from '../../dags/input-error.js';
import { openHistory } from '../history/commit-history.js';
import { mineTask } from './mine-task.js';

/** Mining is one step. Each run of the tests is kept as it ends, so a second try begins where the first stopped. */
export async function openMining(context: TrialContext, signal: AbortSignal): Promise<ProcedureSteps<'mine'>> {
  const history = await openHistory(context, signal);
  let isDone = false;
  return {
    next: () => (isDone ? [] : ['mine']),
    async run() {
      const events = await mineTask(context, history, signal).catch((error: unknown) => {
        throw error instanceof InputError ? permanentFailure(BAD_INPUT + error.message) : error;
      });
      isDone = true;
      return events;
    },
    close: () => history.tester.close(),
  };
}
