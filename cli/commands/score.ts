import type { Command } from 'commander';
import { EXIT } from '../exit.js';
import { commandOf } from '../procedure/commands.js';
import { examples } from './options.js';

export function scoreCommand(program: Command): Command {
  return program
    .command('score')
    .summary("Print a run's scores.")
    .description(
      "Works out a run's scores again from its recorded events, and prints them. It runs no agent or test, and " +
        'writes nothing.',
    )
    .argument('<run>', 'the folder of a run or an experiment, usually one in runs/')
    .addHelpText('after', examples('pawl score runs/2026-01-05-093000-oracle --json'))
    .action(async (path: string, { json }: { json?: boolean }) => {
      if ((await import('../../engine/experiment/folder.js')).isExperiment(path)) return scoreExperiment(path, json);
      const { runFolders } = await import('../../engine/folders/run-folders.js');
      const { printResult } = await import('../terminal/summary.js');
      const run = runFolders.existing(path);
      const procedure = await run.procedure();
      if (procedure) return (await commandOf(procedure)).show(run, procedure, { json });
      const result = await run.score();
      printResult(run, result, json);
      if (result.summary.errors > 0) process.exitCode = EXIT.infrastructure;
    });
}

async function scoreExperiment(path: string, json = false): Promise<void> {
  const { compareFolders } = await import('../../engine/compare/compare.js');
  const { printComparison } = await import('../compare/show.js');
  const comparison = await compareFolders([path]);
  printComparison(comparison, json ? 'json' : 'text');
  if (comparison.runs.some(({ errors }) => errors > 0)) process.exitCode = EXIT.infrastructure;
}
