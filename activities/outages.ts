import { statfsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { ApplicationFailure } from '@temporalio/common';
import { hasCode } from '../store/disk.js';
import { haltingFailure } from './failures.js';
import type { Site } from './site.js';

const LOW_DISK_BYTES = 16 * 2 ** 20;
const SANDBOX_PATIENCE_MS = 15 * 60_000;

/** On a full disk the agent and the tests fail through no fault of their own, so nothing seen then may be scored. */
export function checkDisk(folder: string): void {
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize < LOW_DISK_BYTES) throw diskFull(folder);
}

/** What to throw for a failure. It first waits for an engine that is restarting, so that the next try can work. */
export async function afterOutage(failure: unknown, { provider, deps }: Site, signal: AbortSignal): Promise<unknown> {
  if (hasCode(failure, 'ENOSPC', 'EDQUOT')) return diskFull(deps.run.path);
  if (failure instanceof ApplicationFailure || (failure as Error).name === 'AbortError') return failure;
  const deadline = Date.now() + SANDBOX_PATIENCE_MS;
  if (await provider.probe()) deps.onProgress(`The ${provider.name} sandbox is down. Waiting for it to return.`);
  while (Date.now() < deadline && !signal.aborted && (await provider.probe())) await setTimeout(1000);
  return failure;
}

function diskFull(folder: string): ApplicationFailure {
  return haltingFailure('disk-full', `the disk of ${folder} is full`);
}
