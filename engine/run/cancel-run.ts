import { setTimeout } from 'node:timers/promises';
import type { RunFolder } from '../../traces/run-folder.js';
import { driverOf, type Driver } from '../folders/driver-lock.js';
import { readRunFile, workflowIdOf } from '../folders/run-file.js';
import { endpointAt } from '../temporal/connection.js';
import { note } from '../../cli/terminal/print.js';
import { attendRun } from '../../cli/run/watch.js';

const ASK_EVERY_MS = 1000;

/** A live driver ends the run itself. Whatever it leaves undone is then done here. */
export async function cancelRun(run: RunFolder, json: boolean | undefined): Promise<void> {
  let driver = driverOf(run.path);
  if (driver) note(`Asking process ${driver.pid} to stop the agents and score their work.`);
  for (; driver; driver = driverOf(run.path)) {
    await askToCancel(run, driver);
    await setTimeout(ASK_EVERY_MS);
  }
  await attendRun(run, { json, cancel: true });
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
