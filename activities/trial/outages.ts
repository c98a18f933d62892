import { setTimeout } from 'node:timers/promises';
import { ApplicationFailure } from '@temporalio/common';
import { awakeMs } from '../../sandbox/awake.js';
import { DiskFull, isFull } from '../../sandbox/disk-watch.js';
import { hasCode } from '../../store/disk.js';
import { haltingFailure } from './failures.js';
import type { TrialContext } from './context.js';

const SANDBOX_PATIENCE_MS = 15 * 60_000;
const NO_ROOM_IS_ENOUGH =
  'If it fills however much room you make, the code under test is at fault: ' +
  'resume with PAWL_SCORE_FULL_DISK=1, and such a command fails.';

/** On a full disk the agent and the tests fail through no fault of their own, so nothing seen then may be scored. */
export function checkDisk(folder: string): void {
  if (isFull(folder)) throw haltingFailure('disk-full', `the disk of ${folder} is full`);
}

/** What to throw for a failure. It first waits for an engine that is restarting, so that the next try can work. */
export async function afterOutage(
  failure: unknown,
  { provider, deps }: TrialContext,
  signal: AbortSignal,
): Promise<unknown> {
  if (failure instanceof DiskFull) [failure.message, NO_ROOM_IS_ENOUGH].forEach((line) => deps.onProgress(line));
  if (hasCode(failure, 'ENOSPC', 'EDQUOT')) return haltingFailure('disk-full', (failure as Error).message);
  if (failure instanceof ApplicationFailure || (failure as Error).name === 'AbortError') return failure;
  const deadline = awakeMs() + SANDBOX_PATIENCE_MS;
  if (await provider.probe()) deps.onProgress(`The ${provider.name} sandbox is down. Waiting for it to return.`);
  while (awakeMs() < deadline && !signal.aborted && (await provider.probe())) await setTimeout(1000);
  return failure;
}
