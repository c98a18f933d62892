import type { Command } from 'commander';
import type { Flags } from '../../engine/options/run-options.js';
import { untilInterrupted } from '../interrupt.js';
import { printJson } from '../terminal/print.js';
import { examples, shared } from './options.js';

export function workerCommand(program: Command): Command {
  return program
    .command('worker')
    .description('join a fleet, and run its trials until Ctrl-C')
    .addOption(shared('temporal', 'the Temporal server (default: TEMPORAL_ADDRESS)'))
    .option('--slots <n>', 'trials at a time (default: 4)')
    .option('--work <folder>', "where workspaces go (default: Pawl's cache)")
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
