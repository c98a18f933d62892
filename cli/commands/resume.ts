import type { Command } from 'commander';
import type { Flags } from '../../engine/options/run-options.js';
import { warn } from '../terminal/print.js';
import { examples, shared } from './options.js';

export function resumeCommand(program: Command): Command {
  return program
    .command('resume')
    .description('finish an interrupted run, and try its errors again')
    .argument('<run>', "a run folder, or an experiment's")
    .addOption(shared('concurrency', "trials at a time (default: the run's)"))
    .addOption(shared('maxRunCost', 'a new limit for the whole run, what it has spent included'))
    .option('--detach', "on a fleet's run: start it again, and leave")
    .addOption(shared('metrics'))
    .addHelpText('after', examples('pawl resume runs/2026-01-05-093000-oracle'))
    .action(async (path: string, flags: Flags & { json?: boolean; detach?: boolean }) => {
      const { runFolders } = await import('../../engine/folders/run-folders.js');
      const { readFlags } = await import('../../engine/options/run-options.js');
      const { watchRun } = await import('../run/watch.js');
      const { reopenRun } = await import('../../engine/run/reopen-run.js');
      const { concurrency, maxRunCost, metrics } = readFlags(flags);
      const options = { json: flags.json, detach: flags.detach, concurrency, metrics };
      if ((await import('../../engine/experiment/folder.js')).isExperiment(path)) {
        const { reopenExperiment } = await import('../../engine/experiment/finish.js');
        const { watchExperiment } = await import('../run/watch-experiment.js');
        return watchExperiment(await reopenExperiment(path, { maxRunCost, detach: flags.detach }, warn), options);
      }
      const run = await runFolders.open(path);
      await reopenRun(run, maxRunCost, warn);
      await watchRun(run, options);
    });
}
