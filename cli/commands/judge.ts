import type { Command } from 'commander';
import { examples, shared, testTimeout, withHostOptions, withSandboxOptions } from './options.js';

export function judgeCommand(program: Command): Command {
  const command = program
    .command('judge')
    .summary('Score a project against a list of criteria.')
    .description(
      'Scores a project against the test criteria of a PRD. Each criterion gets 0, 1 or 2 points, from a fixed ' +
        'rule where one applies and otherwise from a model.',
    )
    .argument('<project>', "the project's folder, which is not changed")
    .optionsGroup('Scoring:')
    .requiredOption(
      '--criteria <file>',
      'the criteria, as a JSON test plan in the format of the PRDBench benchmark (required)',
    )
    .addOption(
      shared(
        'model',
        'the model that scores the criteria that no fixed rule can check (default: none, and they get no score)',
      ),
    )
    .option('--repeat <n>', 'score each criterion n times, and report how often the scores agree (default: 1)')
    .option('--labels <file>', 'a file of known scores; Pawl reports how often its own match them')
    .option('--setup <command>', "the command that installs the project's dependencies; it runs once, with the network")
    .addOption(testTimeout('2m'))
    .addOption(shared('concurrency', 'how many criteria are scored at a time (default: one for each CPU, 4 at most)'))
    .addOption(shared('maxRunCost'))
    .addOption(shared('prices'))
    .optionsGroup('Options:')
    .option(
      '--out <folder>',
      "where to write the results (default: a new folder in runs/, or in Pawl's cache if you are inside the project)",
    );
  return withHostOptions(withSandboxOptions(command), 'the commands')
    .addHelpText('after', examples('pawl judge . --criteria evaluation/detailed_test_plan.json'))
    .action(async (project: string, flags: { criteria: string }) =>
      (await import('../judge/index.js')).start(project, flags),
    );
}
