import type { Command } from 'commander';
import { examples, shared, testTimeout, withHostOptions, withSandboxOptions } from './options.js';

export function judgeCommand(program: Command): Command {
  const command = program
    .command('judge')
    .description('score a project against PRD criteria')
    .argument('<project>', "the project's folder, which is only read")
    .requiredOption('--criteria <file>', "a test plan in PRDBench's format")
    .addOption(shared('model', 'judges what no rule settles (default: none, and that stays unjudged)'))
    .option('--repeat <n>', 'judge each criterion n times, and report the agreement (default: 1)')
    .option('--labels <file>', 'known scores, to report the alignment with')
    .option('--setup <command>', "installs the project's dependencies, once and with the network")
    .addOption(testTimeout('2m'))
    .addOption(shared('concurrency', 'criteria at a time (default: one for each CPU, 4 at most)'))
    .addOption(shared('maxRunCost'))
    .addOption(shared('prices'))
    .option('--out <folder>', "the judging's folder (default: runs/, or Pawl's cache if that is in the project)");
  return withHostOptions(withSandboxOptions(command), 'the commands')
    .optionsGroup('Options:')
    .addHelpText('after', examples('pawl judge . --criteria evaluation/detailed_test_plan.json'))
    .action(async (project: string, flags: { criteria: string }) =>
      (await import('../judge/index.js')).start(project, flags),
    );
}
