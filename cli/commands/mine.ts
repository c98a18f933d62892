import type { Command } from 'commander';
import { examples, shared, withHistoryOptions } from './options.js';

export function mineCommand(program: Command): Command {
  const command = program
    .command('mine')
    .description('make a task from a git history')
    .argument('<repo>', 'a git repository, which is only read')
    .requiredOption('--out <folder>', "the task's folder, new or empty")
    .addOption(shared('model', 'have this model write the requirements (default: the commit messages)'));
  return withHistoryOptions(command)
    .optionsGroup('Options:')
    .addHelpText('after', examples('pawl mine . --range v1.0.0..HEAD --out ../my-task && pawl check ../my-task'))
    .action(async (path: string, flags: { out: string }) => (await import('../mine/index.js')).start(path, flags));
}
