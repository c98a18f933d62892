import { once } from 'node:events';

const PROGRESS_EVERY_MS = 1000;

/** Whoever waits for a pull or a build. */
export interface Watcher {
  signal: AbortSignal;
  onProgress: (text: string) => void;
}

interface Job {
  watchers: Set<Watcher>;
  stopper: AbortController;
  done: Promise<void>;
}

const jobs = new Map<string, Job>();

/** Does the work once for all who ask for this key at the same time, and stops it when the last of them gives up. */
export async function shared(key: string, watcher: Watcher, work: (all: Watcher) => Promise<void>): Promise<void> {
  watcher.signal.throwIfAborted();
  const own = { ...watcher };
  const job = jobs.get(key) ?? begin(work);
  jobs.set(key, job);
  job.watchers.add(own);
  const left = new AbortController();
  try {
    await Promise.race([job.done, once(own.signal, 'abort', { signal: left.signal })]);
    own.signal.throwIfAborted();
  } finally {
    left.abort();
    job.watchers.delete(own);
    if (job.watchers.size === 0) {
      jobs.delete(key);
      job.stopper.abort();
    }
  }
}

function begin(work: (all: Watcher) => Promise<void>): Job {
  const watchers = new Set<Watcher>();
  const stopper = new AbortController();
  let lastTold = 0;
  const onProgress = (text: string): void => {
    if (Date.now() - lastTold < PROGRESS_EVERY_MS) return;
    lastTold = Date.now();
    for (const watcher of watchers) watcher.onProgress(text);
  };
  // It begins on the next tick, when its first watcher has joined.
  const done = Promise.resolve().then(() => work({ signal: stopper.signal, onProgress }));
  return { watchers, stopper, done };
}
