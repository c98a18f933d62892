import type { Command } from 'commander';
import type { Flags } from '../../engine/options/run-options.js';
import { examples, shared, withSandboxOptions, withSelectionOptions, withTesterOptions } from './options.js';

export function checkCommand(program: Command): Command {
  const command = program.command('check').description('prove tasks sound, and write their lock files');
  withSandboxOptions(withSelectionOptions(command)).addOption(
    shared('network', 'for a solution that is a script: gateway, or open (default: gateway)'),
  );
  return withTesterOptions(command)
    .optionsGroup('Options:')
    .argument('<task...>', 'a task folder, or a folder of them')
    .option('--repeat <n>', 'how often gold is tested, to find flaky tests (default: 3)')
    .option('--strict', 'exit 1 on a warning too, such as a name that tests need and no requirement gives')
    .addOption(shared('judgeModel'))
    .addOption(shared('maxRunCost', "pause when a PRD task's judge has cost this much; it can be resumed with more"))
    .addHelpText('after', examples('pawl check my-task', 'pawl check tasks --strict'))
    .action(async (tasks: string[], flags: Flags & { json?: boolean }) => {
      await (await import('../check/index.js')).start(tasks, flags);
    });
}
