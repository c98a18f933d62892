import type { Command } from 'commander';
import type { Flags } from '../implement/index.js';
import {
  examples,
  recheck,
  repeatable,
  shared,
  withAgentOptions,
  withBudgetOptions,
  withTestOptions,
} from './options.js';

export function implementCommand(program: Command): Command {
  const command = program
    .command('implement')
    .description('have agents carry out a plan, with one commit for each item on a new branch')
    .argument('<plan>', 'a plan file, or a folder of task files')
    .optionsGroup('Branch:')
    .option('--repo <folder>', 'the git repository (default: the one that you are in)')
    .requiredOption('--branch <name>', 'a new branch, or one of an earlier run to carry on')
    .option('--require-tests', 'refuse work that neither passes its verify command nor adds a test that needs it')
    .option('--accept <file>', "changes to tests that are meant, as YAML (default: the repository's .pawl-accept.yaml)")
    .option('--fail-on <kinds>', 'the findings that send work back, as for `pawl audit`')
    .option('--markdown <file>', 'write a description for the pull request');
  withAgentOptions(command)
    .option('--guidance <file>', 'advice for every prompt')
    .option('--workers <n>', 'agents at a time (default: 4)')
    .option('--rounds <n>', 'the most tries for one item; 0 is no limit (default: 3)')
    .addOption(shared('network'))
    .addOption(repeatable('--allow-host <host>', 'let the agent reach a host, through a proxy'));
  withBudgetOptions(command, "the agents' time in all, as 90s, 30m, 2h or 3d (default: an hour for each item)");
  return withTestOptions(command)
    .addOption(recheck(2))
    .addOption(shared('temporal'))
    .option('--out <folder>', "the run folder (default: runs/, or Pawl's cache if that is in the repository)")
    .option('--dry-run', 'show the graph, the test command and the most that it could cost')
    .addHelpText('after', examples('pawl implement tasks.md --branch search --agent claude-code --max-run-cost 30'))
    .action(async (path: string, flags: Flags) => (await import('../implement/index.js')).start(path, flags));
}
