import { join } from 'node:path';
import { remove } from '../../store/disk.js';
import type { TraceEvent } from '../../traces/events.js';
import type { Outcome } from '../../traces/results/trial-result.js';
import type { RunFolder } from '../../traces/run-folder.js';

const NAME = 'old-trial.json';

/** What a regrade needs of the trial that it starts from. It lies beside the new trace until that has ended. */
export interface OldTrial {
  /** All but the first. The last is `ended`. */
  events: TraceEvent[];
  outcome: Outcome;
  /** Whether the tester has the sandbox and the image that `setup` ran in. */
  sameEnvironment: boolean;
}

export function writeOldTrial(run: RunFolder, trial: string, old: OldTrial): Promise<void> {
  return run.store.files.write(`${trial}/${NAME}`, JSON.stringify(old));
}

export async function readOldTrial(run: RunFolder, trial: string): Promise<OldTrial> {
  return JSON.parse((await run.store.files.read(`${trial}/${NAME}`)).toString()) as OldTrial;
}

export function removeOldTrial(run: RunFolder, trial: string): Promise<void> {
  return remove(join(run.path, trial, NAME));
}
