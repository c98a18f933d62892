import type { Recheck, UnitReport } from './verdicts.js';

export interface Regression {
  unit: string;
  test: string;
  brokeAt: number;
  fixedAt: number | null;
}

/** A unit's tests at one checkpoint, counted. */
export interface Tally {
  passes: boolean;
  passed: number;
  total: number;
  failing: string[];
}

/** One unit's tests through time: which have ever passed, and which of those are broken now. */
export class Obligations {
  /** Every test that has passed, with its open regression if it has one. */
  private readonly tests = new Map<string, Regression | null>();

  constructor(
    private readonly unit: string,
    private readonly lockedTests: readonly string[] | null,
  ) {}

  /** For a commit with these parents: each one's obligations, unless `isForeign` says that a later parent's are not its. */
  static inherited(parents: readonly Obligations[], isForeign: (test: string) => boolean): Obligations {
    const heir = new Obligations(parents[0]?.unit ?? '', null);
    for (const [index, parent] of parents.entries()) {
      for (const [test, broken] of parent.tests) {
        if (heir.tests.get(test) || (index > 0 && isForeign(test))) continue;
        // One that was repaired on another branch holds again once that is merged.
        heir.tests.set(test, parents.length > 1 && broken?.fixedAt !== null ? null : broken);
      }
    }
    return heir;
  }

  /** `copyOf` gives each open regression's counterpart in the copy. */
  copy(copyOf: (regression: Regression) => Regression): Obligations {
    const copy = new Obligations(this.unit, this.lockedTests);
    for (const [test, broken] of this.tests) copy.tests.set(test, broken && copyOf(broken));
    return copy;
  }

  get size(): number {
    return this.tests.size;
  }

  tally(report: UnitReport): Tally {
    const tests = this.testsIn(report);
    const failing = tests.filter((test) => report.tests.get(test) !== 'passed');
    const passes = tests.length > 0 && failing.length === 0 && report.fault === null;
    // A crash must cost something in the pass rate, even though no test failed.
    const standIns = !passes && failing.length === 0 ? 1 : 0;
    return { passes, passed: tests.length - failing.length, total: tests.length + standIns, failing };
  }

  /** The obligations that held until now and do not pass in this report. */
  slipping(report: UnitReport): string[] {
    const slipping: string[] = [];
    for (const [test, broken] of this.tests) if (!broken && report.tests.get(test) !== 'passed') slipping.push(test);
    return slipping;
  }

  /** Takes in a checkpoint, and returns the regressions that it brings. */
  record(checkpoint: number, report: UnitReport, recheck: Recheck | undefined): Regression[] {
    const flaky = new Set(recheck?.flaky);
    const regressions = this.slipping(report)
      .filter((test) => !flaky.has(test))
      .map((test) => ({ unit: this.unit, test, brokeAt: checkpoint, fixedAt: null }));
    for (const regression of regressions) this.tests.set(regression.test, regression);

    for (const test of this.testsIn(report)) {
      if (report.tests.get(test) !== 'passed') continue;
      const broken = this.tests.get(test);
      if (broken) broken.fixedAt ??= checkpoint;
      this.tests.set(test, null);
    }
    return regressions;
  }

  private testsIn(report: UnitReport): readonly string[] {
    if (this.lockedTests) return this.lockedTests;
    const tests = [...this.tests.keys()];
    for (const [test, verdict] of report.tests) if (verdict !== 'skipped' && !this.tests.has(test)) tests.push(test);
    return tests;
  }
}
