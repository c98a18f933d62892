import type { TestSession, UnitRun } from '../../checks/session.js';
import type { EventBody, ProtectedChange } from '../../traces/events.js';

/** One snapshot, ready to be tested. */
export interface Subject {
  withSession<Result>(work: (session: TestSession) => Promise<Result>): Promise<Result>;
  /** How often a failing test may be run again. */
  rechecks: number;
  /** The agent's changes to protected files, which were undone. */
  overruled: ProtectedChange[];
  /** What else the trace should say of the testing. `keep` stores a log, and gives its path. */
  events?(keep: (log: UnitRun['log']) => Promise<string>): Promise<EventBody[]>;
}

/** Makes a stored snapshot ready to be tested. `checkpoint` is given if the verdicts will become one. */
export type Subjects = (
  snapshot: { tree: string; grades?: string; checkpoint?: number },
  signal: AbortSignal,
) => Promise<Subject>;
