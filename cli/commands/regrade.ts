import type { Command } from 'commander';
import type { Flags } from '../../engine/options/run-options.js';
import { examples, judgeCostLimit, shared, testTimeout, withoutDefaults, withSandboxOptions } from './options.js';

export function regradeCommand(program: Command): Command {
  const command = program
    .command('regrade')
    .summary("Test a run's saved work again, without running the agent.")
    .description(
      'Tests the files that a run saved again, without running the agent, and writes the results as a new run. ' +
        "Use it after you have corrected a task's tests. A sandbox option that you leave out keeps the run's " +
        'setting.',
    );
  return withoutDefaults(withSandboxOptions(command))
    .optionsGroup('Options:')
    .argument('<run>', "the run's folder, which is not changed")
    .argument(
      '[task...]',
      "task folders, matched to the run's tasks by name (default: all the folders that the run used)",
    )
    .option('--out <folder>', 'where to write the new run (default: runs/<time>-regrade)')
    .addOption(shared('concurrency'))
    .addOption(judgeCostLimit())
    .addOption(testTimeout("the task's"))
    .addHelpText('after', examples('pawl regrade runs/2026-01-05-093000-oracle my-task --out runs/fixed'))
    .action(async (path: string, tasks: string[], flags: Flags & { json?: boolean }) => {
      await (await import('../regrade/index.js')).start(path, tasks, flags);
    });
}
