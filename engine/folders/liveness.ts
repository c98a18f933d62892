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

/**
 * What the folder alone tells. It asks no server, and does not count this process, which reports only when it is done.
 * An experiment's driver outlives its earlier cells, so `hasEnded` is asked whether all of a cell's trials have.
 */
export async function activityOf(run: RunFolder, hasEnded: () => boolean | Promise<boolean>): Promise<Activity> {
  const parent = dirname(run.path);
  const isDriven = (folder: string): boolean => (driverOf(folder)?.pid ?? process.pid) !== process.pid;
  if (isDriven(run.path) || (isExperiment(parent) && isDriven(parent) && !(await hasEnded()))) return 'running';
  const file = await readRunFile(run).catch(() => undefined);
  return file?.fleet ? 'fleet' : 'stopped';
}
