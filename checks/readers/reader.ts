import type { Verdict } from '../../dags/verdicts.js';

/** Evidence that a runner stopped early, so that some tests may be missing from its report. */
export interface Gap {
  /** The missing tests' names would start with this; empty if they could be any. */
  within: string;
  reason: string;
}

/** The tests found in a runner's output or report files. */
export interface Reading {
  tests: Map<string, Verdict>;
  gaps: Gap[];
}

/** Reads one run of one test runner, a line at a time. Lines come without colour codes or line endings. */
export interface TestReader {
  line(text: string): void;
  /** `null` if the lines were not in this reader's format. */
  end(): Reading | null;
}
