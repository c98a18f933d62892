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
    .summary('Find the tests that uncommitted changes break or remove.')
    .description(
      'Compares your uncommitted changes with the last commit, and exits 1 if they break, remove or rewrite a ' +
        'test that passed. Installed as a hook, it does so before each commit, or sends a coding agent back to ' +
        'repair the damage when it tries to stop.',
    )
    .argument('[repo]', 'a git repository (default: the one that you are in)')
    .optionsGroup('Changes:')
    .option(
      '--base <commit>',
      "the commit to compare with (default: HEAD; in an agent's hook, the files as they were when its session began)",
    )
    .option('--staged', 'test only the changes that are staged')
    .optionsGroup('Hooks:')
    .addOption(
      choice(
        '--install <name>',
        "add the guard to this tool's hooks in the project, with the other flags that you give",
        'git',
      ),
    )
    .addOption(choice('--uninstall <name>', "remove the guard from this tool's hooks", 'git').conflicts('install'))
    .addOption(
      choice('--hook <name>', 'answer a hook event on standard input; the installed hook uses this').conflicts([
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
