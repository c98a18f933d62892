import type { Command } from 'commander';
import type { Flags } from '../../engine/options/run-options.js';
import { examples, shared, testTimeout, withSandboxOptions } from './options.js';

export function regradeCommand(program: Command): Command {
  const command = program.command('regrade').description("test a run's snapshots again, without running the agent");
  return withSandboxOptions(command)
    .optionsGroup('Options:')
    .argument('<run>', 'a run folder, which is only read')
    .argument('[task...]', "the tasks to test again, matched by id (default: all, from the run's own task folders)")
    .option('--out <folder>', 'the new run folder (default: runs/<time>-regrade)')
    .addOption(shared('concurrency'))
    .addOption(shared('maxRunCost', "pause when a PRD task's judge has cost this much; it can be resumed with more"))
    .addOption(testTimeout("the task's"))
    .addHelpText('after', "\nA sandbox flag that is left out keeps the run's own setting.")
    .addHelpText('after', examples('pawl regrade runs/2026-01-05-093000-oracle my-task --out runs/fixed'))
    .action(async (path: string, tasks: string[], flags: Flags & { json?: boolean }) => {
      await (await import('../regrade/index.js')).start(path, tasks, flags);
    });
}
