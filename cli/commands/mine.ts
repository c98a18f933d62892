import type { Command } from 'commander';
import { examples, shared, withHistoryOptions } from './options.js';

export function mineCommand(program: Command): Command {
  const command = program
    .command('mine')
    .summary("Make a task from a repository's git history.")
    .description(
      "Makes a task from a repository's git history. Commits that make new tests pass become its units, which " +
        'an agent must write again.',
    )
    .argument('<repo>', 'a git repository, which is not changed')
    .optionsGroup('Task:')
    .requiredOption('--out <folder>', 'a new or empty folder for the task (required)')
    .addOption(shared('model', 'have this model write the requirements (default: the commit messages)'));
  return withHistoryOptions(command)
    .addHelpText('after', examples('pawl mine . --range v1.0.0..HEAD --out ../my-task && pawl check ../my-task'))
    .action(async (path: string, flags: { out: string }) => (await import('../mine/index.js')).start(path, flags));
}
