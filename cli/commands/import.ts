import type { Command } from 'commander';
import { warn } from '../terminal/print.js';
import { examples } from './options.js';

export function importCommand(program: Command): Command {
  return program
    .command('import')
    .summary('Convert the results of a LoopsBench run into a Pawl run.')
    .description(
      'Converts the output folder of the LoopsBench harness into a Pawl run, which you can then score, compare ' +
        'and report.',
    )
    .argument('<folder>', 'the folder that holds its results.json')
    .option('--out <folder>', 'where to write the run (default: a new folder in runs/)')
    .option('--tasks <folder>', 'the tasks that were run; without them, units and plans get no scores')
    .addHelpText('after', examples('pawl import runs/2026-01-05__09-30-00 --tasks tasks'))
    .action(async (folder: string, flags: { out?: string; tasks?: string; json?: boolean }) => {
      const { importRun } = await import('../../engine/import/import-run.js');
      const { printResult } = await import('../terminal/summary.js');
      const { run, result } = await importRun(folder, flags, warn);
      printResult(run, result, flags.json);
    });
}
