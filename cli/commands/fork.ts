import type { Command } from 'commander';
import type { Flags } from '../../engine/options/run-options.js';
import { warn } from '../terminal/print.js';
import {
  examples,
  shared,
  withAgentOptions,
  withAgentSandboxOptions,
  withBudgetOptions,
  withLoopOptions,
  withoutDefaults,
} from './options.js';

export function forkCommand(program: Command): Command {
  const command = program
    .command('fork')
    .summary('Start a new run from a checkpoint of an earlier one.')
    .description(
      'Starts a new run from a checkpoint of an earlier one, to see whether a failure happens again or whether ' +
        "other settings avoid it. The agent, loop and sandbox options default to the original run's. The limits " +
        'of a trial default to what the original had left at that checkpoint, and --max-run-cost to no limit.',
    )
    .argument('<run>', "the run's folder, usually one in runs/")
    .argument('<task>', "the task's id, which is the name of its folder")
    .argument('<checkpoint>', "a checkpoint's number; 0 is what the agent started from")
    .option('--attempt <n>', "which of the original's attempts at the task", '1');
  withAgentOptions(command).addOption(shared('guidance'));
  withLoopOptions(command)
    .option('--no-ratchet', 'turn off --ratchet if the original had it')
    .option('--rounds <n>', 'the most rounds; 0 is no limit');
  withBudgetOptions(command);
  return withoutDefaults(withAgentSandboxOptions(command))
    .optionsGroup('Options:')
    .option('--attempts <n>', 'how many trials start from that checkpoint (default: 1)')
    .addOption(shared('concurrency'))
    .addOption(shared('temporal'))
    .addOption(shared('failUnder'))
    .option('--out <folder>', 'where to write the run (default: runs/<time>-fork-<agent>)')
    .addHelpText('after', examples('pawl fork runs/2026-01-05-093000-codex calc 4 --attempts 5'))
    .action(
      async (path: string, task: string, checkpoint: string, flags: Flags & { attempt: string; json?: boolean }) => {
        const { createFork } = await import('../../engine/fork/create.js');
        const { watchRun } = await import('../run/watch.js');
        await watchRun(await createFork(path, { task, attempt: flags.attempt, checkpoint }, flags, warn), {
          json: flags.json,
        });
      },
    );
}
