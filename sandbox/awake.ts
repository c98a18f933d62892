import { Worker } from 'node:worker_threads';

const TICK_MS = 250;
/** The clock is read at every tick, so a longer gap means that Pawl was stopped, asleep or too busy to act. */
const SHORTEST_PAUSE_MS = 3000;

/** Counted by a thread of its own, which goes on while the event loop is only busy. */
const threadTicks = new Int32Array(new SharedArrayBuffer(4));
const TICKER = `import('node:worker_threads').then(({ workerData }) =>
  setInterval(() => Atomics.add(workerData, 0, 1), ${TICK_MS}))`;
let ticker: Worker | undefined;

let last = { steady: performance.now(), wall: Date.now(), ticks: 0 };
let awake = 0;
let stops = 0;
let lastPauseAt = -Infinity;

setInterval(awakeMs, TICK_MS).unref();

/** Like `performance.now`, but it stands still while Pawl is paused. Time limits are measured with it. */
export function awakeMs(): number {
  const now = { steady: performance.now(), wall: Date.now(), ticks: Atomics.load(threadTicks, 0) };
  // On some systems only the wall clock runs on while the machine sleeps.
  const gapMs = Math.max(now.steady - last.steady, now.wall - last.wall);
  if (gapMs >= SHORTEST_PAUSE_MS) lastPauseAt = awake;
  else awake += now.steady - last.steady;
  // The thread may tick once on either side of a stop.
  const busyMs = Math.max(0, now.ticks - last.ticks - 2) * TICK_MS;
  if (gapMs - busyMs >= SHORTEST_PAUSE_MS) stops++;
  last = now;
  return awake;
}

/** Rises each time that the whole process is stopped or asleep. After the first call, a busy event loop does not count. */
export function stopCount(): number {
  ticker ??= new Worker(TICKER, { eval: true, workerData: threadTicks, execArgv: [] });
  ticker.unref();
  awakeMs();
  return stops;
}

export function wasPausedWithin(ms: number): boolean {
  return awakeMs() - lastPauseAt < ms;
}

/** Like `setTimeout`, but paused time does not count, and it keeps no process alive. Returns a function that cancels it. */
export function afterAwake(ms: number, callback: () => void): () => void {
  const deadline = awakeMs() + ms;
  const check = (): void => {
    const leftMs = deadline - awakeMs();
    if (leftMs > 0) timer = setTimeout(check, Math.min(leftMs, 2 ** 30)).unref();
    else callback();
  };
  let timer = setTimeout(check).unref();
  return () => clearTimeout(timer);
}

/** Like `AbortSignal.timeout`, but paused time does not count. */
export function awakeTimeout(ms: number): AbortSignal {
  const limit = new AbortController();
  afterAwake(ms, () => limit.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError')));
  return limit.signal;
}
