/** Lets a loop sleep until something happens. */
export class Signal {
  private readonly sleepers = new Set<() => void>();

  readonly notify = (): void => {
    for (const wake of this.sleepers) wake();
  };

  /** Resolves at the next notify, or after this long. */
  wait(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.sleepers.add(wake);
    });
  }
}
