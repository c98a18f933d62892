import type { Command } from 'commander';
import { examples } from './options.js';

export function statusCommand(program: Command): Command {
  return program
    .command('status')
    .summary('Show how far a run has got.')
    .description('Shows how far a run has got, and whether it is running, interrupted or finished.')
    .argument('[run]', "the run's folder (default: the newest run that was started from the current folder)")
    .option('--watch', 'keep showing progress until the run stops')
    .addHelpText('after', examples('pawl status', 'pawl status runs/2026-01-05-093000-oracle --watch'))
    .action(async (path: string | undefined, flags: { watch?: boolean; json?: boolean }) => {
      const { openToRead } = await import('../../engine/folders/open-to-read.js');
      const { newestRun } = await import('../../engine/folders/newest-run.js');
      const { showStatus } = await import('../terminal/status.js');
      await showStatus(await openToRead(path ?? newestRun()), flags);
    });
}
