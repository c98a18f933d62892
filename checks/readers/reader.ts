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

/** `hints` are lines that look like results but lack the runner's own header and summary, as a log might. */
export type Confidence = 'none' | 'hints' | 'certain';

/** Reads one runner's format, a line at a time. Lines come without colour codes or line endings, and are never empty. */
export interface OutputReader {
  line(text: string): void;
  /** Records what is left, and says how sure it is that the lines were in its format. */
  end(): Confidence;
}

/** A failure beats a skip and a skip beats a pass, so printing a pass line never helps. */
export function worse(earlier: Verdict | undefined, later: Verdict): Verdict {
  return earlier === undefined || earlier === 'passed' || later === 'failed' ? later : earlier;
}
