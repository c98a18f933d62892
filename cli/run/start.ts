import { InputError } from '../../engine/errors.js';
import { experimentDryRun } from '../../engine/experiment/dry-run.js';
import { checkDetachable } from '../../engine/experiment/finish.js';
import { createExperiment, planExperiment } from '../../engine/experiment/plan.js';
import { isFleet, readRunConfig, type Flags } from '../../engine/options/run-options.js';
import { createRun } from '../../engine/run/create-run.js';
import { dryRun } from '../../engine/run/dry-run.js';
import { BUILT_IN } from '../../engine/run/parts.js';
import { planRun, selectForRun } from '../../engine/run/plan-run.js';
import { printJson, warn } from '../terminal/print.js';
import { dryRunLines, experimentDryRunLines } from './dry-run.js';
import { watchExperiment } from './watch-experiment.js';
import { watchRun } from './watch.js';

export type RunFlags = Flags & { json?: boolean; dryRun?: boolean; detach?: boolean; estimateFrom?: string };

/** `pawl run`: reads the options, loads the tasks, checks everything, writes the run folder and then runs the trials. */
export async function start(paths: string[], flags: RunFlags): Promise<void> {
  const { json, detach, estimateFrom } = flags;
  const isDryRun = flags.dryRun ?? estimateFrom !== undefined;
  // Commander says true when --no-control is absent, which must not overrule a config file.
  const { options, cells } = await readRunConfig(
    { ...flags, control: flags.control === false ? false : undefined },
    warn,
  );
  const { concurrency, metrics } = options;
  if (detach && !isFleet(options))
    throw new InputError(
      '--detach: only a run on a fleet of `pawl worker`s can go on without this command. Add --temporal and --store, or leave --detach out.',
    );
  const selection = await selectForRun(paths, options, warn);

  if (cells) {
    checkDetachable(detach, options.maxRunCost);
    const plan = await planExperiment(selection, { cells, dryRun: isDryRun }, BUILT_IN, warn);
    if (!isDryRun) return watchExperiment(await createExperiment(plan, warn), { json, detach, metrics });
    const forecast = await experimentDryRun(plan, estimateFrom);
    return json ? printJson(forecast) : console.log(experimentDryRunLines(forecast, concurrency).join('\n'));
  }

  const plan = await planRun(selection, { ...options, dryRun: isDryRun }, BUILT_IN, warn);
  if (!isDryRun) return watchRun(await createRun(plan, warn), { json, detach, metrics });
  const forecast = await dryRun(plan, estimateFrom);
  return json ? printJson(forecast) : console.log(dryRunLines(forecast, concurrency).join('\n'));
}
