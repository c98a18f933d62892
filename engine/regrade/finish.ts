import type { RunFolder } from '../../traces/run-folder.js';
import { becomeDriver } from '../folders/driver-lock.js';
import { runTrials, writeResults, type Finish, type FinishOptions } from '../run/finish-run.js';
import { BUILT_IN } from '../run/parts.js';

/** Regrades the trials that are left. Unlike a run, a regrade gets its `result.json` only when all have ended. */
export async function finishRegrade(run: RunFolder, options: FinishOptions): Promise<Finish> {
  const lock = await becomeDriver(run.path);
  const onProgress = lock.showing((text) => options.onProgress?.(text));
  const ending = await runTrials(run, BUILT_IN, lock, { ...options, onProgress }).finally(() => lock.release());
  if (ending?.faults.length) throw new Error(ending.faults.join('\n'));
  const result = await run.score();
  const open = result.trials.some(({ stop }) => stop === null);
  if (!open) await writeResults(run, result);
  return { result, halt: ending?.halt ?? null, open, interrupted: open && Boolean(options.signal?.aborted) };
}
