/** A running round reads its clock several times a second, so a longer gap means that the machine was asleep. */
const LONGEST_GAP_MS = 10_000;

/** The time for which the agent has really run in this round. */
export class AgentClock {
  private readAt = performance.now();
  private running = true;

  constructor(private elapsedMs: number) {}

  read(): number {
    const now = performance.now();
    if (this.running && now - this.readAt < LONGEST_GAP_MS) this.elapsedMs += now - this.readAt;
    this.readAt = now;
    return this.elapsedMs;
  }

  stop(): void {
    this.read();
    this.running = false;
  }

  async excluding<Result>(work: () => Promise<Result>): Promise<Result> {
    const before = this.read();
    try {
      return await work();
    } finally {
      this.read();
      this.elapsedMs = before;
    }
  }
}
