import type { RunFolder } from '../../traces/run-folder.js';
import { endpointAt } from '../temporal/connection.js';
import { driverOf } from './driver-lock.js';
import { hasRunFile, readRunFile, workflowIdOf } from './run-file.js';

/** Whether anything is working on the run now: a driver, or a fleet that it was left to. */
export async function isRunning(run: RunFolder): Promise<boolean> {
  if (driverOf(run.path)) return true;
  const file = hasRunFile(run) ? await readRunFile(run) : undefined;
  if (!file?.fleet) return false;
  const { withClient } = await import('../temporal/client.js');
  return withClient(await endpointAt(file.temporal), async (client) => {
    const described = await client.workflow
      .getHandle(workflowIdOf(file))
      .describe()
      .catch((error: Error) => {
        if (error.name !== 'WorkflowNotFoundError') throw error;
      });
    return described?.status.name === 'RUNNING';
  });
}
