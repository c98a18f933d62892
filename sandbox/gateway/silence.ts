import { afterAwake, awakeMs, wasPausedWithin } from '../awake.js';
import type { Health } from './health.js';

const LONG_MS = 30_000;

/** Times how long a provider has said nothing on one attempt at a call. */
export class Silence {
  private readonly stall = new AbortController();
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

  /** Whether an agent that hangs up now gave up on the provider. While Pawl was paused, it heard nothing either. */
  get isLong(): boolean {
    return awakeMs() - this.since >= LONG_MS || wasPausedWithin(LONG_MS);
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
