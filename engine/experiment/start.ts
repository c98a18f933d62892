import type { RunOptions } from '../options/run-options.js';
import { BUILT_IN } from '../run/parts.js';
import type { Selection } from '../run/select-tasks.js';
import { printJson, warn } from '../../cli/terminal/print.js';
import { attendExperiment, checkDetachable } from '../../cli/run/watch-experiment.js';
import { experimentDryRun, experimentDryRunLines } from './dry-run.js';
import type { Cell } from './matrix.js';
import { createExperiment, planExperiment } from './plan.js';

/** `pawl run`, where the config file has a matrix. */
export async function startExperiment(
  selection: Selection,
  cells: Cell<RunOptions>[],
  { json, detach, estimateFrom }: { json?: boolean; detach?: boolean; estimateFrom?: string },
): Promise<void> {
  const { dryRun, concurrency, metrics, maxRunCost } = cells[0]!.options;
  checkDetachable(detach, maxRunCost);
  const plan = await planExperiment(selection, cells, BUILT_IN, warn);
  if (!dryRun) return attendExperiment(await createExperiment(plan, warn), { json, detach, metrics });
  const forecast = await experimentDryRun(plan, estimateFrom);
  return json ? printJson(forecast) : console.log(experimentDryRunLines(forecast, concurrency).join('\n'));
}
