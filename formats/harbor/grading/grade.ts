import type { UnitReport, Verdict } from '../../../dags/verdicts.js';
import { showsNoNetwork } from '../../../traces/no-network.js';

/** One run of a step's tests. It is plain JSON. */
export interface Grade {
  /** Why its rewards do not pass; `null` if they do. */
  shortfall: string | null;
  tests: [name: string, verdict: Verdict][];
  log: string;
}

/** Release 0.1.0 stored the one reward that decided. */
export type StoredGrade = Grade | (Omit<Grade, 'shortfall'> & { reward: number });

export function gradeOf(stored: StoredGrade): Grade {
  if ('shortfall' in stored) return stored;
  return { ...stored, shortfall: stored.reward === 1 ? null : `its reward is ${stored.reward}` };
}

/** Many a test.sh downloads its tools, and writes a reward of 0 when it cannot. */
export function lackedNetwork({ shortfall, tests, log }: Grade): boolean {
  return shortfall !== null && tests.length === 0 && showsNoNetwork(log);
}

/** The rewards alone decide. So if they pass, no test may fail the unit, not even one that the ledger `expects`. */
export function reportOf({ shortfall, tests }: Grade, expects: Iterable<string>): UnitReport {
  const passes = shortfall === null;
  const report = new Map(tests.filter(([, verdict]) => !passes || verdict !== 'failed'));
  if (passes) for (const name of expects) report.set(name, 'passed');
  if ([...report.values()].every((verdict) => verdict === 'skipped'))
    report.set('reward', passes ? 'passed' : 'failed');
  return { tests: report, fault: shortfall };
}
