import { Option, type Command } from 'commander';
import type { Flags } from '../guard/index.js';
import { HOOKS } from '../guard/protocol.js';
import { examples, withGateOptions, withTestOptions } from './options.js';

export function guardCommand(program: Command): Command {
  const oneRun = ['dryRun', 'markdown', 'writeAccept'];
  const choice = (flags: string, description: string, ...more: string[]): Option =>
    new Option(flags, description).choices([...HOOKS, ...more]).conflicts(oneRun);
  const command = program
    .command('guard')
    .description('find the behaviour that uncommitted work loses, also at each stop of an agent')
    .argument('[repo]', 'a git repository (default: the one that you are in)')
    .optionsGroup('Changes:')
    .option('--base <commit>', 'the baseline (default: HEAD; in a hook, where the session began)')
    .option('--staged', 'test what is staged, in place of the work tree')
    .optionsGroup('Hooks:')
    .addOption(
      choice('--install <name>', "add the guard to the project's hooks, with the other flags that you give", 'git'),
    )
    .addOption(choice('--uninstall <name>', 'remove it again', 'git').conflicts('install'))
    .addOption(
      choice('--hook <name>', "answer an agent CLI's hook on standard input").conflicts([
        'install',
        'uninstall',
        'staged',
      ]),
    );
  return withGateOptions(withTestOptions(command))
    .addHelpText('after', examples('pawl guard', 'pawl guard --install claude-code'))
    .action(async (path: string | undefined, flags: Flags) =>
      (await import('../guard/index.js')).start(path, flags, command),
    );
}
