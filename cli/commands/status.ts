import type { Command } from 'commander';
import { examples } from './options.js';

export function statusCommand(program: Command): Command {
  return program
    .command('status')
    .description('say where a run stands, whether it is live or not')
    .argument('[run]', 'a run folder (default: the newest that was begun from this folder)')
    .option('--watch', 'follow the run until it stops')
    .addHelpText('after', examples('pawl status runs/2026-01-05-093000-oracle --watch'))
    .action(async (path: string | undefined, flags: { watch?: boolean; json?: boolean }) => {
      const { openToRead } = await import('../../engine/folders/open-to-read.js');
      const { newestRun } = await import('../../engine/folders/newest-run.js');
      const { showStatus } = await import('../terminal/status.js');
      await showStatus(await openToRead(path ?? newestRun()), flags);
    });
}
