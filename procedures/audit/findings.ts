import type { UnitReport } from '../../dags/verdicts.js';

export const FINDING_KINDS = ['broke', 'dropped', 'rewritten', 'never-passed'] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

/** Commits are positions in the history. */
export interface Finding {
  kind: FindingKind;
  test: string;
  brokeAt: number;
  fixedAt: number | null;
  /** For `rewritten`: the commit whose version of the test fails. */
  testsFrom?: number;
}

/** Commits in a row that do not build, or at which some tests cannot run. */
export interface Outage {
  reason: string;
  /** The tests that did not run; `null` if none did. */
  tests: readonly string[] | null;
  brokeAt: number;
  fixedAt: number | null;
}

export interface TestedCommit {
  commit: number;
  /** Its nearest tested ancestors. */
  parents: readonly number[];
  /** `null` if it does not build. */
  report: UnitReport | null;
  fault: string | null;
  flaky: readonly string[];
  unreached: readonly string[];
  earlier: readonly { testsFrom: number; failing: readonly string[] }[];
}
