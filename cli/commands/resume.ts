import type { Command } from 'commander';

export function resumeCommand(program: Command): Command {
  return program
    .command('resume')
    .description('finish an interrupted run, and try its errors again')
    .argument('<run>', 'a run folder')
    .option('--concurrency <n>', "trials at a time (default: the run's)")
    .addHelpText('after', '\nExample:\n  pawl resume runs/2026-01-05-093000-oracle')
    .action(async (path: string, flags: { json?: boolean; concurrency?: string }) => {
      const { RunFolder } = await import('../../traces/run-folder.js');
      const { readFlags } = await import('../run-options.js');
      const { attendRun } = await import('../attend-run.js');
      await attendRun(RunFolder.existing(path), { json: flags.json, ...readFlags(flags) });
    });
}
