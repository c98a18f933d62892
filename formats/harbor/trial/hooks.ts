import type { TrialContext } from '../../../activities/trial/context.js';
import type { TrialHooks } from '../../../activities/trial/hooks.js';
import { prepareLive, rethrowPermanent } from './live-plan.js';
import { LiveSession } from './live-session.js';
import { SOLUTION_FOLDER } from './live-step.js';
import { LiveSteps } from './live-steps.js';

// As in Harbor, bash starts the script, and its exit code means nothing.
const SOLVE = `"$(command -v bash || echo sh)" -c '(${SOLUTION_FOLDER}/solve.sh)' </dev/null || echo "solve.sh exited with code $?"`;

export function harborHooks(context: TrialContext): TrialHooks {
  return {
    prepare: (signal) => prepareLive(context, signal).catch(rethrowPermanent),
    prompt: (round) => context.task.units[round - 1]!.requirement!,
    solve: () => ({ command: SOLVE, env: { DEBIAN_FRONTEND: 'noninteractive' } }),
    steps: (onConnection) => new LiveSteps(context, onConnection),
    subjects:
      () =>
      async ({ grades }) => {
        const session = await LiveSession.of(context, grades);
        return { withSession: (work) => work(session), rechecks: 0, overruled: [] };
      },
  };
}
