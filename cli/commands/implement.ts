import type { Command } from 'commander';
import type { Flags } from '../implement/index.js';
import {
  allowHost,
  examples,
  recheck,
  shared,
  withAgentOptions,
  withBudgetOptions,
  withTestOptions,
} from './options.js';

export function implementCommand(program: Command): Command {
  const command = program
    .command('implement')
    .summary('Have agents carry out a plan on a git branch.')
    .description(
      'Has agents carry out a plan in your repository, and makes one commit for each item on a branch. Work ' +
        'that breaks a passing test is sent back to its agent. It exits 1 if an item is left unmerged.',
    )
    .argument('<plan>', 'a plan file, or a folder with a file for each item')
    .optionsGroup('Branch:')
    .option('--repo <folder>', 'the git repository (default: the one that you are in)')
    .requiredOption('--branch <name>', 'a new branch, or the branch of an earlier run to continue (required)')
    .option('--require-tests', 'refuse work that neither passes its verify command nor adds a test that needs it')
    .option(
      '--accept <file>',
      "a YAML list of changes to tests that are intended (default: the repository's .pawl-accept.yaml)",
    )
    .option('--fail-on <kinds>', 'the kinds of finding that send work back, as in `pawl audit --help`')
    .option('--markdown <file>', 'write a description for the pull request');
  withAgentOptions(command)
    .addOption(shared('guidance'))
    .option('--workers <n>', 'how many agents work at a time (default: 4)')
    .option('--rounds <n>', 'the most tries for one item; 0 is no limit (default: 3)')
    .addOption(shared('network'))
    .addOption(allowHost());
  withBudgetOptions(
    command,
    'the time of all agents together, written as 90s, 30m, 2h or 3d (default: an hour for each item)',
  );
  return withTestOptions(command)
    .addOption(recheck(2))
    .addOption(shared('temporal'))
    .option(
      '--out <folder>',
      "where to write the run (default: a new folder in runs/, or in Pawl's cache if you are inside the repository)",
    )
    .option('--dry-run', "show the plan's items, the test command and the most that it could cost, and run nothing")
    .addHelpText(
      'after',
      examples(
        'pawl implement tasks.md --branch search --agent claude-code --model MODEL --dry-run',
        'pawl implement tasks.md --branch search --agent claude-code --model MODEL --max-run-cost 30',
      ),
    )
    .action(async (path: string, flags: Flags) => (await import('../implement/index.js')).start(path, flags));
}
