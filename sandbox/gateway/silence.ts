import type { Health } from './health.js';
import { LONGEST_TIMER_MS } from './types.js';

/** Times how long a provider has said nothing on one attempt at a call. */
export class Silence {
  private readonly stall = new AbortController();
  private readonly timer: NodeJS.Timeout;
  private since = performance.now();

  constructor(
    private readonly health: Health,
    limitMs: number,
  ) {
    this.timer = setTimeout(() => this.stall.abort(), Math.min(limitMs, LONGEST_TIMER_MS));
    health.progressed(this, true);
  }

  /** Aborts when the silence reaches its limit. */
  get stalled(): AbortSignal {
    return this.stall.signal;
  }

  get ms(): number {
    return performance.now() - this.since;
  }

  break(): void {
    this.since = performance.now();
    this.timer.refresh();
    this.health.progressed(this, true);
  }

  stopWaiting(): void {
    this.health.progressed(this, false);
  }

  end(): void {
    clearTimeout(this.timer);
    this.stopWaiting();
  }
}
