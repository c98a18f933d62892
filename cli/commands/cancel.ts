import type { Command } from 'commander';
import { examples } from './options.js';

export function cancelCommand(program: Command): Command {
  return program
    .command('cancel')
    .description('end a run for good, live or dead, and score what there is')
    .argument('<run>', 'a run folder')
    .addHelpText('after', examples('pawl cancel runs/2026-01-05-093000-codex'))
    .action(async (path: string, { json }: { json?: boolean }) => {
      const { RunFolder } = await import('../../traces/run-folder.js');
      const { cancelRun } = await import('../../engine/run/cancel-run.js');
      await cancelRun(await RunFolder.open(path), json);
    });
}
