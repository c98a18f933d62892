const TICK_MS = 250;
/** The clock is read at every tick, so a longer gap means that the process was stopped or the machine was asleep. */
const SHORTEST_PAUSE_MS = 3000;

let last = { steady: performance.now(), wall: Date.now() };
let awake = 0;
let pauses = 0;
let lastPauseAt = -Infinity;

setInterval(awakeMs, TICK_MS).unref();

/** Like `performance.now`, but it stands still while Pawl is paused. Time limits are measured with it. */
export function awakeMs(): number {
  const now = { steady: performance.now(), wall: Date.now() };
  // On some systems only the wall clock runs on while the machine sleeps.
  if (Math.max(now.steady - last.steady, now.wall - last.wall) >= SHORTEST_PAUSE_MS) {
    pauses++;
    lastPauseAt = awake;
  } else {
    awake += now.steady - last.steady;
  }
  last = now;
  return awake;
}

/** How often Pawl has been paused so far. */
export function pauseCount(): number {
  awakeMs();
  return pauses;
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
