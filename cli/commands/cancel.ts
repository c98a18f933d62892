import type { Command } from 'commander';
import { note } from '../terminal/print.js';
import { examples } from './options.js';

export function cancelCommand(program: Command): Command {
  return program
    .command('cancel')
    .summary('End a run for good, and score the work done so far.')
    .description(
      'Ends a run for good, whether it is still running or was interrupted, and scores the work done so far. To ' +
        'pause a run instead, press Ctrl-C in its terminal.',
    )
    .argument('<run>', "the run's folder, usually one in runs/")
    .addHelpText('after', examples('pawl cancel runs/2026-01-05-093000-codex'))
    .action(async (path: string, { json }: { json?: boolean }) => {
      const { runFolders } = await import('../../engine/folders/run-folders.js');
      const { cancelLiveRun } = await import('../../engine/run/cancel-run.js');
      const { watchRun } = await import('../run/watch.js');
      const run = await runFolders.open(path);
      await cancelLiveRun(run, note);
      // This ends and scores whatever a live process left open.
      await watchRun(run, { json, cancel: true });
    });
}
