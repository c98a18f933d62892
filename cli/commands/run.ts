import type { Command } from 'commander';
import type { RunFlags } from '../run/start.js';
import {
  examples,
  recheck,
  shared,
  withAgentOptions,
  withAgentSandboxOptions,
  withBudgetOptions,
  withLoopOptions,
  withSelectionOptions,
  withTesterOptions,
} from './options.js';

export function runCommand(program: Command): Command {
  const command = program
    .command('run')
    .summary('Run an agent on tasks, and score its work.')
    .description(
      'Runs a coding agent on tasks in a sandbox, and scores its work with tests that it cannot see. Choose the ' +
        'agent with --agent, --agent-cmd or --agent-file. An agent that calls a model also needs --model, and its ' +
        "provider's key in the environment, such as ANTHROPIC_API_KEY. The results and a report go into a new " +
        'folder in runs/.',
    )
    .argument('[task...]', 'a task folder, or a folder of tasks (default with --replay: the tasks of that run)');
  withAgentOptions(command)
    .addOption(shared('guidance'))
    .option('--show-graph', 'tell the agent which units each unit depends on, and which files it concerns')
    .option(
      '--isolated',
      'run each unit as a trial of its own, starting from the reference solution of the units that it depends on',
    )
    .addOption(shared('judgeModel'));
  withLoopOptions(command)
    .option('--replay <run>', 'start each round from the code and feedback that this earlier run had in that round')
    .option(
      '--rounds <n>',
      'the most rounds in a trial; 0 is no limit (default: 3; a task whose requirements come in stages gets one more for each later stage)',
    )
    .option(
      '--poll <time>',
      "how often the agent's files are saved for testing; 0 is only when a round ends (default: 15s)",
    )
    .addOption(recheck(1))
    .option(
      '--no-control',
      'count a failing unit against the agent without first checking that the reference solution passes on this machine',
    )
    .option(
      '--preset <name>',
      'loopsbench: divide the time between the rounds as the LoopsBench harness does, and use --recheck 0',
    );
  withBudgetOptions(command);
  return withTesterOptions(withAgentSandboxOptions(withSelectionOptions(command)))
    .optionsGroup('Running on a fleet:')
    .addOption(shared('temporal'))
    .option(
      '--store <location>',
      "keep the run's files in a shared folder or at s3://bucket/prefix; with --temporal, the fleet does the work",
    )
    .option('--detach', 'start the run on the fleet, and exit without waiting')
    .option('--testers <who>', 'which worker runs the tests: own (the one that runs the agent) or any (default: own)')
    .option(
      '--worker-timeout <time>',
      'how long a worker may be silent before its trials move to another (default: 1m)',
    )
    .addOption(shared('metrics'))
    .optionsGroup('Options:')
    .option('--attempts <n>', 'how many trials each task gets (default: 1)')
    .addOption(shared('concurrency'))
    .addOption(shared('failUnder'))
    .option('--out <folder>', 'where to write the run (default: runs/<time>-<agent>)')
    .addOption(
      shared(
        'config',
        'read these options from a YAML file with camelCase keys, or from a LoopsBench run file; flags override it, and a `matrix` key makes an experiment',
      ),
    )
    .option('--dry-run', 'list what would run, what would fail and the most that it could cost, and run nothing')
    .option('--estimate-from <run>', 'do a dry run, and estimate the time and cost from this earlier run')
    .addHelpText(
      'after',
      examples(
        'pawl run my-task --agent oracle',
        'pawl run my-tasks --agent claude-code --model MODEL --max-run-cost 50',
      ),
    )
    .action(async (paths: string[], flags: RunFlags) => (await import('../run/start.js')).start(paths, flags));
}
