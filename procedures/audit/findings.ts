import type { UnitReport } from '../../dags/verdicts.js';

export const FINDING_KINDS = ['broke', 'dropped', 'rewritten', 'never-passed'] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];
/** What can be accepted, and what `--fail-on` chooses from. */
export const INCIDENT_KINDS = [...FINDING_KINDS, 'unbuilt', 'weakened'] as const;
export type IncidentKind = (typeof INCIDENT_KINDS)[number];
/** Assertions are counted from the text of a test, which is too weak a proof to block on unasked. */
export const USUALLY_BLOCKING: readonly IncidentKind[] = INCIDENT_KINDS.filter((kind) => kind !== 'weakened');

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
  /** The parts of the suite that did not run, where those are known. */
  parts?: readonly string[];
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
  gaps?: readonly { within: string; reason: string }[];
  earlier: readonly { testsFrom: number; failing: readonly string[] }[];
}
