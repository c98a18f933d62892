/** A unit must take this long for another copy of the workspace to be worth its disk space. */
const SLOW_UNIT_MS = 100;
/** A look for leftovers that is this quick is taken just in case. */
const QUICK_LOOK_MS = 25;

/** What a tester has learnt of its task, from which it guesses whether testing side by side would save time. */
export class Pace {
  /** For good, once units have been found not to be independent. */
  oneByOne = false;
  /** The newest timings: opening a lane and building in it, running a unit, and looking for leftovers. */
  readonly ms = { open: 0, unit: 0, look: 0 };

  get mayPayOff(): boolean {
    return !this.oneByOne && (this.ms.look < QUICK_LOOK_MS || this.ms.unit > SLOW_UNIT_MS);
  }

  paysOff(units: number, { areOpen }: { areOpen: boolean }): boolean {
    const { open, unit, look } = this.ms;
    const saved = Math.floor(units / 2) * unit - units * look;
    return !this.oneByOne && unit > SLOW_UNIT_MS && saved > (areOpen ? 0 : 2 * open);
  }

  async timed<Result>(step: keyof Pace['ms'], work: () => Promise<Result>): Promise<Result> {
    const began = performance.now();
    const result = await work();
    this.ms[step] = performance.now() - began;
    return result;
  }
}
