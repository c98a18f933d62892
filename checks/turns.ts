import pLimit from 'p-limit';
import type { SandboxProvider } from '../sandbox/sandbox.js';

const oneAtATime = pLimit(1);

/** Where nothing isolates commands they share the host's ports, so the tests of all trials in this process take turns. */
export function inTurn<Result>(
  { isolates }: SandboxProvider,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  if (isolates) return work();
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const giveUp = (): void => reject(signal.reason as Error);
    signal.addEventListener('abort', giveUp, { once: true });
    oneAtATime(() => {
      // Work that has begun ends its own commands, and the caller must wait for that.
      signal.removeEventListener('abort', giveUp);
      signal.throwIfAborted();
      return work();
    }).then(resolve, reject);
  });
}
