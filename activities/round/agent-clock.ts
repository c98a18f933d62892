import { awakeMs } from '../../sandbox/awake.js';

export type Standstill = 'not running' | 'snapshot' | 'provider';

/** The time for which the agent has really run in this round. */
export class AgentClock {
  private readAt = awakeMs();
  private readonly standstills = new Set<Standstill>(['not running']);
  private isWaiting = false;
  /** The time for which a model has been silent. It is the agent's only if the model turns out to have been thinking. */
  private silentMs = 0;

  constructor(private elapsedMs: number) {}

  read(): number {
    const now = awakeMs();
    if (this.standstills.size === 0) {
      if (this.isWaiting) this.silentMs += now - this.readAt;
      else this.elapsedMs += now - this.readAt;
    }
    this.readAt = now;
    return this.elapsedMs;
  }

  /** The clock runs while it is held for no reason. */
  hold(reason: Standstill, held: boolean): void {
    this.read();
    if (held) this.standstills.add(reason);
    else this.standstills.delete(reason);
  }

  /** Counts the silence that has just ended, as far as `limitMs`. `isWaiting`: another begins. */
  endSilence(isWaiting: boolean, limitMs: number): void {
    const leftMs = Math.max(0, limitMs - this.read());
    this.elapsedMs += Math.min(leftMs, this.silentMs);
    this.silentMs = 0;
    this.isWaiting = isWaiting;
  }

  /** Gives the agent back the time of a silence that was a stall. */
  forgiveSilence(): void {
    this.read();
    this.silentMs = 0;
  }
}
