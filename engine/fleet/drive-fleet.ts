import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { RunFolder } from '../../traces/run-folder.js';
import type { RunEnding, RunOrder } from '../../workflows/run.js';
import { workflowIdOf, type RunFile } from '../folders/run-file.js';
import { withClient } from '../temporal/client.js';
import { endpointAt } from '../temporal/connection.js';
import { followRun, startRun } from '../temporal/follow.js';
import { FLEET_QUEUE, queueWarning } from './fleet-queue.js';

const READ_EVERY_MS = 1000;
/** Read one after another, a large fleet's traces would grow faster than they were followed. */
const READS_AT_ONCE = 32;
/** How long a fleet gets to suspend its trials. With no worker up, nothing would ever answer. */
const SUSPEND_PATIENCE_MS = 30_000;

/** Hands trials to the fleet, or joins them there, and reads their traces as they grow. `null` if it is not to wait. */
export async function driveFleet(
  run: RunFolder,
  file: RunFile,
  order: RunOrder,
  { detach, signal, onProgress }: { detach?: boolean; signal?: AbortSignal; onProgress?: (text: string) => void },
): Promise<RunEnding | null> {
  return withClient(await endpointAt(file.temporal), async (client) => {
    const handle = await startRun(client, workflowIdOf(file), FLEET_QUEUE, order);
    const warning = await queueWarning(client, handle);
    if (warning) onProgress?.(warning);
    if (detach) return null;
    let ending: RunEnding | undefined;
    const following = followRun(handle, signal).then((result) => (ending = result));
    const open = new Set(order.trials);
    for (
      let patienceMs = SUSPEND_PATIENCE_MS;
      !ending && patienceMs > 0;
      patienceMs -= signal?.aborted ? READ_EVERY_MS : 0
    ) {
      await Promise.race([following, setTimeout(READ_EVERY_MS)]);
      await pLimit(READS_AT_ONCE).map([...open], async (trial) => {
        const { stop } = (await run.trace(trial).read()).standing;
        if (stop !== null && stop !== 'error') open.delete(trial);
      });
    }
    following.catch(() => undefined);
    return ending ?? { halt: null, faults: [] };
  });
}
