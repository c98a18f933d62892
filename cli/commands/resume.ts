import type { Command } from 'commander';
import type { Flags } from '../../engine/options/run-options.js';
import { warn } from '../terminal/print.js';
import { examples, shared } from './options.js';

export function resumeCommand(program: Command): Command {
  return program
    .command('resume')
    .summary('Continue a run that was interrupted or paused.')
    .description(
      'Continues a run that was interrupted or paused, and tries again the trials that ended in an error. For a ' +
        'finished run, it prints the result.',
    )
    .argument('<run>', 'the folder of a run or an experiment, usually one in runs/')
    .addOption(shared('concurrency', "how many trials run at a time (default: the run's setting)"))
    .addOption(
      shared(
        'maxRunCost',
        "a new limit in US dollars, which includes what the run has already spent (default: the run's limit)",
      ),
    )
    .option('--detach', 'for a run on a fleet: start it again, and exit without waiting')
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
