import { ActivityCancellationType, proxyActivities, proxyLocalActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';

/** A fault of ours is tried again a few times, and then ends the trial as an `error`. */
const retry = { maximumAttempts: 4, initialInterval: '1s' } as const;

/** These only touch the trace, and take milliseconds. */
export const { loadTrial, loadFrontier, append } = proxyLocalActivities<Activities>({
  startToCloseTimeout: '5 minutes',
  retry,
});

/** These keep their own time limits, so Temporal only watches for their heartbeat. */
export const { prepareTrial, watchRound, interruptRound, testCheckpoint, testEndState, closeTrial } =
  proxyActivities<Activities>({
    startToCloseTimeout: '365 days',
    heartbeatTimeout: '2 minutes',
    cancellationType: ActivityCancellationType.TRY_CANCEL,
    retry,
  });
