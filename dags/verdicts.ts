export type Verdict = 'passed' | 'failed' | 'skipped';

/** What one run of a unit's tests reported. */
export interface UnitReport {
  tests: ReadonlyMap<string, Verdict>;
  /** Why the unit cannot pass whatever its tests say: a failed build, an exit code, a time-out. */
  fault: string | null;
}

/** What came of running a unit again on the same snapshot. */
export interface Recheck {
  /** The obligations that failed at first and passed on a later try. */
  flaky: string[];
  /** Whether one of the later tries ran without a fault. */
  clean: boolean;
}

/** The fault of a PRD criterion that has no score begins with this. */
export const UNJUDGED = 'unjudged: ';
