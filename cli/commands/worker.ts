import type { Command } from 'commander';
import type { Flags } from '../../engine/options/run-options.js';
import { untilInterrupted } from '../interrupt.js';
import { printJson } from '../terminal/print.js';
import { examples, shared } from './options.js';

export function workerCommand(program: Command): Command {
  return program
    .command('worker')
    .summary('Do the work of runs that were started on other machines.')
    .description(
      'Makes this machine part of a fleet. Until Ctrl-C, it runs the trials of any `pawl run` that was given ' +
        '--store and the same --temporal server.',
    )
    .addOption(
      shared(
        'temporal',
        'the host:port of the server for Temporal, the workflow engine that Pawl runs on (default: the variable TEMPORAL_ADDRESS)',
      ),
    )
    .option('--slots <n>', 'how many trials run here at a time (default: 4)')
    .option('--work <folder>', "where the agents' files go (default: Pawl's cache)")
    .addOption(shared('metrics'))
    .addHelpText('after', examples('pawl worker --temporal temporal.internal:7233 --slots 8'))
    .action(async (flags: Flags & { work?: string; json?: boolean }) => {
      const { readFlags } = await import('../../engine/options/run-options.js');
      const { serveFleet } = await import('../../engine/fleet/fleet-worker.js');
      const { openLog } = await import('../../engine/folders/run-log.js');
      const options = { ...readFlags(flags), work: flags.work, log: openLog() };
      const worker = await untilInterrupted(
        (text) => options.log.info(text),
        (signal) => serveFleet({ ...options, signal }),
      );
      if (flags.json) printJson({ format: 1, worker });
    });
}
