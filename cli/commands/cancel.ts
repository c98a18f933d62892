import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { note } from '../terminal/print.js';
import { examples } from './options.js';

export function cancelCommand(program: Command): Command {
  return program
    .command('cancel')
    .description('end a run for good, live or dead, and score what there is')
    .argument('<run>', 'a run folder')
    .addHelpText('after', examples('pawl cancel runs/2026-01-05-093000-codex'))
    .action(async (path: string, { json }: { json?: boolean }) => {
      const { RunFolder } = await import('../../traces/run-folder.js');
      const { attendRun } = await import('../attend-run.js');
      const { driverOf } = await import('../driver-lock.js');
      const { readRunFile, workflowIdOf } = await import('../run-file.js');
      const { endpointAt } = await import('../temporal/connection.js');
      const run = await RunFolder.open(path);

      // A live driver ends the run itself. Whatever it leaves undone is then done here.
      let told = false;
      for (let driver = driverOf(run.path); driver; driver = driverOf(run.path)) {
        const file = await readRunFile(run);
        const { server } = driver;
        const endpoint = file.temporal
          ? await endpointAt(file.temporal)
          : server && { ...server, connection: { address: server.address } };
        if (endpoint) {
          const { withClient } = await import('../temporal/client.js');
          await withClient(endpoint, (client) => client.workflow.getHandle(workflowIdOf(file)).signal('cancel')).catch(
            () => undefined,
          );
        }
        if (!told) note(`Asking process ${driver.pid} to stop the agents and score their work.`);
        told = true;
        await setTimeout(1000);
      }
      await attendRun(run, { json, cancel: true });
    });
}
