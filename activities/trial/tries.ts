import { Context } from '@temporalio/activity';
import { afterAwake, wasPausedWithin } from '../../sandbox/awake.js';

const HEARTBEAT_MS = 1000;
/** Temporal's next try comes once it has missed the heartbeats. */
const KEEP_RESULT_MS = 5 * 60_000;

type Activity = (...args: unknown[]) => Promise<unknown>;

interface Try {
  /** The same for all tries of one activity. */
  id: string;
  result: Promise<unknown>;
  hasEnded: boolean;
}

/**
 * Sends heartbeats for each activity. When a pause or a lost connection keeps them from Temporal, it starts another
 * try. That one gets the first one's result, so that nothing runs twice at once, or is paid for twice.
 */
export function withSharedTries<Activities extends object>(activities: Activities): Activities {
  const tries = new Map<string, Try>();

  const begin = (key: string, id: string, work: () => Promise<unknown>): Promise<unknown> => {
    const { isLocal } = Context.current().info;
    const begun: Try = { id, result: work(), hasEnded: false };
    const forget = (): void => void (tries.get(key) === begun && tries.delete(key));
    tries.set(key, begun);
    begun.result.then(() => {
      begun.hasEnded = true;
      // Local activities are many, and only a pause can lose their results.
      if (isLocal && !wasPausedWithin(KEEP_RESULT_MS)) forget();
      else afterAwake(KEEP_RESULT_MS, forget);
    }, forget);
    return begun.result;
  };

  const shared =
    (name: string, activity: Activity): Activity =>
    async (...args) => {
      const context = Context.current();
      const id = `${context.info.workflowExecution?.runId}/${context.info.activityId}`;
      const key = JSON.stringify([name, args]);
      const earlier = tries.get(key);
      const pulse = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
      try {
        if (earlier && (!earlier.hasEnded || earlier.id === id)) return await earlier.result;
        return await begin(key, id, () => activity(...args));
      } finally {
        clearInterval(pulse);
      }
    };

  const named = Object.entries(activities) as [string, Activity][];
  return Object.fromEntries(named.map(([name, activity]) => [name, shared(name, activity)])) as Activities;
}
