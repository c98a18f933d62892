/** A running round reads its clock several times a second, so a longer gap means that the machine was asleep. */
const LONGEST_GAP_MS = 10_000;

export type Standstill = 'not running' | 'snapshot' | 'provider';

/** The time for which the agent has really run in this round. */
export class AgentClock {
  private readAt = performance.now();
  private readonly standstills = new Set<Standstill>(['not running']);

  constructor(private elapsedMs: number) {}

  read(): number {
    const now = performance.now();
    if (this.standstills.size === 0 && now - this.readAt < LONGEST_GAP_MS) this.elapsedMs += now - this.readAt;
    this.readAt = now;
    return this.elapsedMs;
  }

  /** The clock runs while it is held for no reason. */
  hold(reason: Standstill, held: boolean): void {
    this.read();
    if (held) this.standstills.add(reason);
    else this.standstills.delete(reason);
  }
}
