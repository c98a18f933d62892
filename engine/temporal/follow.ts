import { setTimeout } from 'node:timers/promises';
import {
  ServiceError,
  WorkflowExecutionAlreadyStartedError,
  WorkflowFailedError,
  Client,
  type ConnectionLike,
  type WorkflowHandle,
} from '@temporalio/client';
import { wasPausedWithin } from '../../sandbox/awake.js';
import type { RunEnding, RunOrder, runWorkflow } from '../../workflows/run.js';

const RECOVERY_MS = 2 * 60_000;
const RETRY_MS = 500;

type Handle = WorkflowHandle<typeof runWorkflow>;

export function clientOver(connection: ConnectionLike, namespace: string): Client {
  return new Client({ connection, namespace });
}

/** Temporal runs one workflow of an id at a time, so if the run is going already, this joins it. */
export async function startRun(
  client: Client,
  workflowId: string,
  taskQueue: string,
  order: RunOrder,
): Promise<Handle> {
  try {
    await despitePauses(() =>
      client.workflow.start<typeof runWorkflow>('runWorkflow', { taskQueue, workflowId, args: [order] }),
    );
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    if (order.cancel) await despitePauses(() => client.workflow.getHandle(workflowId).signal('cancel'));
  }
  return client.workflow.getHandle<typeof runWorkflow>(workflowId);
}

/** Waits for the run's end. Aborting suspends it. */
export async function followRun(handle: Handle, signal: AbortSignal | undefined): Promise<RunEnding> {
  const suspend = (): void => void despitePauses(() => handle.cancel()).catch(() => undefined);
  if (signal?.aborted) suspend();
  signal?.addEventListener('abort', suspend);
  try {
    return await despitePauses(() => handle.result());
  } catch (error) {
    if (signal?.aborted && error instanceof WorkflowFailedError) return { halt: null, faults: [] };
    throw error;
  } finally {
    signal?.removeEventListener('abort', suspend);
  }
}

/** A pause outlasts the deadline of a call in flight, and a server that was paused too needs a while to recover. */
async function despitePauses<Result>(call: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ServiceError && wasPausedWithin(RECOVERY_MS))) throw error;
      await setTimeout(RETRY_MS);
    }
  }
}
