import { setTimeout } from 'node:timers/promises';
import type { RunFolder } from '../../traces/run-folder.js';
import { driverOf, type Driver } from '../folders/driver-lock.js';
import { readRunFile, workflowIdOf } from '../folders/run-file.js';
import { endpointAt } from '../temporal/connection.js';

const ASK_EVERY_MS = 1000;

/** Asks the process that drives a run, if there is one, to cancel it, and waits until that process has gone. */
export async function cancelLiveRun(run: RunFolder, onMessage: (text: string) => void): Promise<void> {
  let driver = driverOf(run.path);
  if (driver) onMessage(`Asking process ${driver.pid} to stop the agents and score their work.`);
  for (; driver; driver = driverOf(run.path)) {
    await askToCancel(run, driver);
    await setTimeout(ASK_EVERY_MS);
  }
}

/** Its server or its workflow may not be there yet, so a failure only means asking again. */
async function askToCancel(run: RunFolder, { server }: Driver): Promise<void> {
  const file = await readRunFile(run);
  const endpoint = file.temporal
    ? await endpointAt(file.temporal)
    : server && { ...server, connection: { address: server.address } };
  if (!endpoint) return;
  const { withClient } = await import('../temporal/client.js');
  await withClient(endpoint, (client) => client.workflow.getHandle(workflowIdOf(file)).signal('cancel')).catch(
    () => undefined,
  );
}
