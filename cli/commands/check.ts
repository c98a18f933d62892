import type { Command } from 'commander';
import type { Flags } from '../../engine/options/run-options.js';
import {
  examples,
  judgeCostLimit,
  shared,
  withSandboxOptions,
  withSelectionOptions,
  withTesterOptions,
} from './options.js';

export function checkCommand(program: Command): Command {
  const command = program
    .command('check')
    .summary('Check that a task is sound before you use it.')
    .description(
      "Checks that a task is sound: each unit's tests must fail without its reference solution and pass with " +
        "it. It then writes a lock file, which lists each unit's tests for later runs. It exits 1 if it finds a " +
        'fault.',
    );
  withSandboxOptions(withSelectionOptions(command)).addOption(
    shared(
      'network',
      'for a reference solution that is a script: gateway (no outside network) or open (default: gateway)',
    ),
  );
  return withTesterOptions(command)
    .optionsGroup('Options:')
    .argument('<task...>', 'a task folder, or a folder of tasks')
    .option('--repeat <n>', 'how many times the reference solution is tested, to find flaky tests (default: 3)')
    .option('--strict', 'exit 1 on a warning too, such as a name that tests need and no requirement gives')
    .addOption(shared('judgeModel'))
    .addOption(judgeCostLimit())
    .addHelpText('after', examples('pawl check my-task', 'pawl check tasks --strict'))
    .action(async (tasks: string[], flags: Flags & { json?: boolean }) => {
      await (await import('../check/index.js')).start(tasks, flags);
    });
}
