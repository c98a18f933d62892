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
} from './options.js';

export function forkCommand(program: Command): Command {
  const command = program
    .command('fork')
    .description('start a new run from a checkpoint of an earlier one')
    .argument('<run>', 'a run folder')
    .argument('<task>', "a task's id")
    .argument('<checkpoint>', "a checkpoint's number")
    .option('--attempt <n>', "which of the original's attempts at the task", '1');
  withAgentOptions(command).option('--guidance <file>', 'advice for every prompt');
  withLoopOptions(command)
    .option('--no-ratchet', "leave out the original's ratchet")
    .option('--rounds <n>', 'the most rounds; 0 is no limit');
  withBudgetOptions(command, "the agent's time in all, as 90s, 30m, 2h or 3d");
  return withAgentSandboxOptions(command)
    .optionsGroup('Options:')
    .option('--attempts <n>', 'trials from that checkpoint, to see how often a failure recurs (default: 1)')
    .addOption(shared('concurrency'))
    .addOption(shared('temporal'))
    .option('--fail-under <rate>', 'exit 1 if the resolve rate is below this')
    .option('--out <folder>', 'the run folder (default: runs/<time>-fork-<agent>)')
    .addHelpText(
      'after',
      '\nWhat you leave out is as in the original, in place of any default above. Budgets are what it had left there.',
    )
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
