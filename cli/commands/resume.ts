import type { Command } from 'commander';

export function resumeCommand(program: Command): Command {
  return program
    .command('resume')
    .description('finish an interrupted run, and try its errors again')
    .argument('<run>', 'a run folder')
    .option('--concurrency <n>', "trials at a time (default: the run's)")
    .option('--max-run-cost <usd>', 'a new limit for the whole run, what it has spent included')
    .addHelpText('after', '\nExample:\n  pawl resume runs/2026-01-05-093000-oracle')
    .action(async (path: string, flags: { json?: boolean; concurrency?: string; maxRunCost?: string }) => {
      const { RunFolder } = await import('../../traces/run-folder.js');
      const { readFlags } = await import('../run-options.js');
      const { attendRun } = await import('../attend-run.js');
      const { readRunFile, writeRunFile } = await import('../run-file.js');
      const run = RunFolder.existing(path);
      const { concurrency, maxRunCost } = readFlags(flags);
      if (maxRunCost !== undefined) writeRunFile(run, { ...(await readRunFile(run)), maxRunCost });
      await attendRun(run, { json: flags.json, concurrency });
    });
}
