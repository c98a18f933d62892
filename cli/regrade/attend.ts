import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT } from '../exit.js';
import { becomeDriver } from '../../engine/folders/driver-lock.js';
import { untilInterrupted } from '../interrupt.js';
import { writeUpstreamResults } from '../../formats/loopsbench/results.js';
import { BUILT_IN } from '../../engine/run/parts.js';
import { warn } from '../terminal/print.js';
import { printResult } from '../terminal/summary.js';
import { createRegrade } from '../../procedures/regrade/create.js';
import { planRegrade, type RegradeOptions } from '../../procedures/regrade/plan.js';
import { Regrader } from '../../procedures/regrade/regrader.js';

const DEFAULT_CONCURRENCY = 4;

/** Regrades a run in front of a user: minds Ctrl-C, prints the new result and sets the exit code. */
export async function attendRegrade(
  old: RunFolder,
  paths: string[],
  options: RegradeOptions,
  json: boolean,
): Promise<void> {
  const plan = await planRegrade(old, paths, options, BUILT_IN);
  const run = await createRegrade(plan, options.out);
  const driver = await becomeDriver(run.path);
  // A trial that was cancelled before its agent began stays `unfinished`, so the result cannot tell this.
  const interrupted = await untilInterrupted(warn, async (signal) => {
    try {
      await new Regrader(plan, run, BUILT_IN, signal).finish(options.concurrency ?? DEFAULT_CONCURRENCY);
      return false;
    } catch (error) {
      if (!signal.aborted) throw error;
      return true;
    } finally {
      driver.release();
    }
  });

  const result = await run.score();
  if (!interrupted) {
    await run.writeJson('result.json', result);
    await writeUpstreamResults(run);
  }
  printResult(run, result, json);
  if (interrupted) {
    warn('Interrupted. A regrade cannot be resumed: remove its folder, and start it again.');
    process.exitCode = EXIT.interrupted;
  } else if (result.summary.errors > 0) process.exitCode = EXIT.infrastructure;
}
