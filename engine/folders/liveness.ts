import { dirname } from 'node:path';
import type { Activity } from '../../report/data/reporter.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { isExperiment } from '../experiment/folder.js';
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

/** What the folder alone tells. It asks no server, and does not count this process, which reports only when it is done. */
export async function activityOf(run: RunFolder): Promise<Activity> {
  const parent = dirname(run.path);
  const driver = driverOf(run.path) ?? (isExperiment(parent) ? driverOf(parent) : null);
  if (driver && driver.pid !== process.pid) return 'running';
  const file = await readRunFile(run).catch(() => undefined);
  return file?.fleet ? 'fleet' : 'stopped';
}
