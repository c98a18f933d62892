const AT_ONCE = 16;

/** Lets a walk go on while its files travel, so that distant storage does not cost one round trip after another. */
export class Transfers {
  private readonly running = new Set<Promise<void>>();
  private readonly failures: unknown[] = [];
  private readonly lastSteps: (() => void)[] = [];

  /** Runs a walk. Whether it succeeds or not, every transfer that it began is over when this settles. */
  static async during<Result>(walk: (transfers: Transfers) => Promise<Result>): Promise<Result> {
    const transfers = new Transfers();
    const result = await walk(transfers).finally(() => Promise.all(transfers.running));
    await transfers.finish();
    return result;
  }

  /** Waits for room to begin the transfer, and not for its end. */
  async begin(transfer: () => Promise<void>): Promise<void> {
    while (this.running.size >= AT_ONCE) await Promise.race(this.running);
    this.throwIfFailed();
    const running: Promise<void> = transfer()
      .catch((error: unknown) => void this.failures.push(error))
      .finally(() => this.running.delete(running));
    this.running.add(running);
  }

  /** Puts a step off until the transfers begun so far have ended. */
  afterwards(step: () => void): void {
    this.lastSteps.push(step);
  }

  async finish(): Promise<void> {
    await Promise.all(this.running);
    this.throwIfFailed();
    for (const step of this.lastSteps.splice(0)) step();
  }

  private throwIfFailed(): void {
    if (this.failures.length > 0) throw this.failures[0];
  }
}
