import type { Command } from 'commander';
import { examples } from './options.js';

export function importCommand(program: Command): Command {
  return program
    .command('import')
    .description('read a LoopsBench output folder as a run')
    .argument('<folder>', 'the folder that holds its results.json')
    .option('--out <folder>', 'the run folder to write (default: a new one in runs/)')
    .option('--tasks <folder>', 'the tasks that were run, for the scores of units and plans')
    .addHelpText('after', examples('pawl import runs/2026-01-05__09-30-00 --tasks tasks'))
    .action(async (folder: string, flags: { out?: string; tasks?: string; json?: boolean }) => {
      const { importRun } = await import('../../engine/import/import-run.js');
      const { warn } = await import('../terminal/print.js');
      const { printResult } = await import('../terminal/summary.js');
      const { run, result } = await importRun(folder, flags, warn);
      printResult(run, result, flags.json);
    });
}
