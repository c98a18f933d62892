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
    .description('run an agent on tasks, and score it')
    .argument('[task...]', "a task folder, or a folder of them (default with --replay: the recorded run's)");
  withAgentOptions(command)
    .option('--guidance <file>', 'advice for every prompt, such as the file that `pawl tune` writes')
    .option('--show-graph', "give the agent each unit's prerequisites and scope")
    .option('--isolated', "one trial for each unit, which starts from its ancestors' gold")
    .addOption(shared('judgeModel'));
  withLoopOptions(command)
    .option('--replay <run>', "begin each round from a recorded run's code and feedback")
    .option('--rounds <n>', 'the most rounds; 0 is no limit (default: 3, and one more for each later stage)')
    .option('--poll <time>', 'the cadence of snapshots; 0 takes them only when a round ends (default: 15s)')
    .addOption(recheck(1))
    .option('--no-control', 'blame the agent for a failing unit without testing that gold passes it here')
    .option('--preset <name>', "loopsbench: that harness's round times, and no recheck");
  withBudgetOptions(command);
  return withTesterOptions(withAgentSandboxOptions(withSelectionOptions(command)))
    .optionsGroup('Fleet:')
    .addOption(shared('temporal'))
    .option('--store <location>', 'a shared folder or s3://bucket/prefix; with --temporal, `pawl worker`s do the work')
    .option('--detach', 'start the run on the fleet, and leave')
    .option('--testers <who>', "own, the agent's worker, or any (default: own)")
    .option('--worker-timeout <time>', 'how long a worker may be silent before its trials move (default: 1m)')
    .addOption(shared('metrics'))
    .optionsGroup('Options:')
    .option('--attempts <n>', 'trials for each task (default: 1)')
    .addOption(shared('concurrency'))
    .option('--fail-under <rate>', 'exit 1 if the resolve rate is below this')
    .option('--out <folder>', 'the run folder (default: runs/<time>-<agent>)')
    .addOption(
      shared(
        'config',
        'the same settings as YAML, with camelCase keys and a matrix, or a LoopsBench run file; flags win',
      ),
    )
    .option('--dry-run', 'list what would run, what would fail and the most that it could cost')
    .option('--estimate-from <run>', 'with --dry-run: estimate time and cost from this earlier run')
    .addHelpText(
      'after',
      examples(
        'pawl run my-task --agent oracle',
        'pawl run my-tasks --agent claude-code --model MODEL --max-run-cost 50',
      ),
    )
    .action(async (paths: string[], flags: RunFlags) => (await import('../run/start.js')).start(paths, flags));
}
