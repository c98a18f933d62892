import { setTimeout } from 'node:timers/promises';
import { ApplicationFailure } from '@temporalio/common';
import { awakeMs } from '../../sandbox/awake.js';
import { FailedInPause } from '../../sandbox/capture.js';
import { DiskFull, isFull } from '../../sandbox/disk-watch.js';
import { hasCode } from '../../store/disk.js';
import { haltingFailure } from './failures.js';
import type { TrialContext } from './context.js';

const MOST_REPEATS = 20;
const SANDBOX_PATIENCE_MS = 15 * 60_000;
const NO_ROOM_IS_ENOUGH =
  'If it fills however much room you make, the code under test is at fault: ' +
  'resume with PAWL_SCORE_FULL_DISK=1, and such a command fails.';

/** On a full disk the agent and the tests fail through no fault of their own, so nothing seen then may be scored. */
export function checkDisk(folder: string): void {
  if (isFull(folder)) throw haltingFailure('disk-full', `the disk of ${folder} is full`);
}

/** Repeats work that a pause of the machine spoilt, so that it uses up none of the tries that are meant for faults. */
export async function despiteOutages<Result>(
  context: TrialContext,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  for (let repeats = 0; ; repeats++) {
    try {
      return await work();
    } catch (failure) {
      if (!(failure instanceof FailedInPause) || repeats === MOST_REPEATS)
        throw await afterOutage(failure, context, signal);
    }
  }
}

/** What to throw for a failure. It first waits for an engine that is restarting, so that the next try can work. */
async function afterOutage(failure: unknown, { provider, deps }: TrialContext, signal: AbortSignal): Promise<unknown> {
  if (failure instanceof DiskFull) [failure.message, NO_ROOM_IS_ENOUGH].forEach((line) => deps.onProgress(line));
  if (hasCode(failure, 'ENOSPC', 'EDQUOT')) return haltingFailure('disk-full', (failure as Error).message);
  if (failure instanceof ApplicationFailure || (failure as Error).name === 'AbortError') return failure;
  const deadline = awakeMs() + SANDBOX_PATIENCE_MS;
  if (await provider.probe()) deps.onProgress(`The ${provider.name} sandbox is down. Waiting for it to return.`);
  while (awakeMs() < deadline && !signal.aborted && (await provider.probe())) await setTimeout(1000);
  return failure;
}
