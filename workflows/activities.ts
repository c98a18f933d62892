import {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure,
  proxyActivities,
  proxyLocalActivities,
  TimeoutFailure,
  type ActivityOptions,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import { WORKER_LOST } from '../dags/stop-rules.js';

/** How a run uses workers that are not its own process. */
export interface Fleet {
  /** How long a worker may be silent before its trials move. */
  timeoutMs: number;
  /** Whether any worker may test, or only the agent's. */
  anyTester: boolean;
}

/** A fault of ours is tried again a few times, and then ends the trial as an `error`. */
const retry = { maximumAttempts: 4, initialInterval: '1s' } as const;

/** The activities keep their own time limits, so Temporal only watches for their heartbeat. */
function watched(options: Partial<ActivityOptions>): Activities {
  const cancellationType = ActivityCancellationType.TRY_CANCEL;
  return proxyActivities<Activities>({ startToCloseTimeout: '365 days', cancellationType, retry, ...options });
}

/** With one worker, those that are brief and safe to repeat are local activities, which spare a call to the server. */
export function embeddedActivities(): Activities {
  const local = proxyLocalActivities<Activities>({ startToCloseTimeout: '5 minutes', retry });
  // After a pause the worker drops results that it thinks too late, and only this time-out has them asked for again.
  const usual = watched({ heartbeatTimeout: '20 seconds' });
  return replacing(usual, {
    loadTrial: local.loadTrial,
    loadFrontier: local.loadFrontier,
    append: local.append,
    prepareTrial: async (address) => (await local.prepareIfBrief(address)) ?? usual.prepareTrial(address),
    testEndState: async (address, options) =>
      (await local.endStateIfBrief(address)) ?? usual.testEndState(address, options),
    closeTrial: local.closeTrial,
  });
}

/** A trial sticks to the worker that holds its files, through a task queue that only that worker polls. */
export function activitiesOn(worker: string, { timeoutMs, anyTester }: Fleet): Activities {
  const own = watched({
    taskQueue: worker,
    scheduleToStartTimeout: timeoutMs,
    heartbeatTimeout: timeoutMs,
    // Another try could only go to the same silent worker, and wait as long again.
    retry: { ...retry, nonRetryableErrorTypes: ['TemporalTimeout:Heartbeat'] },
  });
  const { testCheckpoint, testEndState } = anyTester ? watched({ heartbeatTimeout: timeoutMs }) : own;
  return replacing(own, { testCheckpoint, testEndState });
}

/** It waits for as long as every slot is taken. */
export function anyWorker({ timeoutMs }: Fleet): Pick<Activities, 'claimWorker'> {
  return watched({ heartbeatTimeout: timeoutMs, retry: { initialInterval: '200ms', maximumInterval: '10s' } });
}

/** The type of the failure that an activity threw on purpose. After a time-out the trial starts again from its trace. */
export function failureType(failure: unknown): string | undefined {
  const cause = failure instanceof ActivityFailure ? failure.cause : failure;
  if (cause instanceof TimeoutFailure) return WORKER_LOST;
  return cause instanceof ApplicationFailure ? (cause.type ?? undefined) : undefined;
}

function replacing(activities: Activities, some: Partial<Activities>): Activities {
  return new Proxy(activities, { get: (_, name: keyof Activities) => some[name] ?? activities[name] });
}
