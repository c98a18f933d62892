import { afterAwake, awakeMs, pauseCount } from '../awake.js';
import type { Health } from './health.js';

/** Times how long a provider has said nothing on one attempt at a call. */
export class Silence {
  private readonly stall = new AbortController();
  private readonly pausesBefore = pauseCount();
  private since = awakeMs();
  private cancelTimer: () => void;

  constructor(
    private readonly health: Health,
    private readonly limitMs: number,
  ) {
    this.cancelTimer = afterAwake(limitMs, () => this.stall.abort());
    health.progressed(this, true);
  }

  /** Aborts when the silence reaches its limit. */
  get stalled(): AbortSignal {
    return this.stall.signal;
  }

  get ms(): number {
    return awakeMs() - this.since;
  }

  /** While Pawl was paused, the agent heard nothing either. */
  get spansPause(): boolean {
    return pauseCount() !== this.pausesBefore;
  }

  break(): void {
    this.since = awakeMs();
    this.cancelTimer();
    this.cancelTimer = afterAwake(this.limitMs, () => this.stall.abort());
    this.health.progressed(this, true);
  }

  stopWaiting(): void {
    this.health.progressed(this, false);
  }

  end(): void {
    this.cancelTimer();
    this.stopWaiting();
  }
}
