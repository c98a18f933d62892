import type { UnitReport, Verdict } from '../../../dags/verdicts.js';

/** One run of a step's tests. It is plain JSON. */
export interface Grade {
  reward: number;
  tests: [name: string, verdict: Verdict][];
  log: string;
}

/** How curl, wget, apt, pip, uv and npm say that they have no network. */
const NO_NETWORK =
  /could not resolve host|unable to resolve host address|temporary failure (resolving|in name resolution)|network is unreachable|EAI_AGAIN/i;

/** Many a test.sh downloads its tools, and writes a reward of 0 when it cannot. */
export function lackedNetwork({ reward, tests, log }: Grade): boolean {
  return reward < 1 && tests.length === 0 && NO_NETWORK.test(log);
}

/** The reward alone decides. So with a reward of 1, no test may fail the unit, not even one that the ledger `expects`. */
export function reportOf({ reward, tests }: Grade, expects: Iterable<string>): UnitReport {
  const passes = reward === 1;
  const report = new Map(tests.filter(([, verdict]) => !passes || verdict !== 'failed'));
  if (passes) for (const name of expects) report.set(name, 'passed');
  if ([...report.values()].every((verdict) => verdict === 'skipped'))
    report.set('reward', passes ? 'passed' : 'failed');
  return { tests: report, fault: passes ? null : `its reward is ${reward}` };
}
