import type { UnitReport, Verdict } from '../../../dags/verdicts.js';
import type { LoopsBenchSpec } from '../task/spec.js';
import { worse, type Reading } from '../../../checks/readers/reader.js';
import { isWholeUnit, Owners } from './owners.js';

/** The catch-all's one test when a suite that passes leaves it none. */
const WHOLE_SUITE = 'the suite passes';
const NOT_RUN = 'the suite named no test of it that ran';

interface OpenReport {
  tests: Map<string, Verdict>;
  fault: string | null;
}

export interface SuiteOutcome {
  readings: Reading[];
  /** Why no unit can pass. */
  cutOff: string | null;
  /** Why the suite as a whole does not pass. */
  fault: string | null;
}

/** Shares a suite's results out among the tested units. If they all pass, nothing in the suite failed. */
export function unitReports(spec: LoopsBenchSpec, { readings, cutOff, fault }: SuiteOutcome): Map<string, UnitReport> {
  const owners = new Owners(spec.tests);
  const ids = [...spec.tests.map(({ unit }) => unit), spec.lastUnit];
  const reports = new Map<string, OpenReport>(ids.map((id) => [id, { tests: new Map(), fault: cutOff }]));
  const last = reports.get(spec.lastUnit)!;
  const reportsOf = (test: string): OpenReport[] => owners.of(test).map((unit) => reports.get(unit)!);
  const unowned = new Map<string, Verdict>();

  for (const { tests, gaps } of readings) {
    for (const [test, verdict] of tests) {
      const owned = reportsOf(test).map((report) => report.tests);
      for (const into of owned.length > 0 ? owned : [unowned]) into.set(test, worse(into.get(test), verdict));
    }
    for (const { within, reason } of gaps) {
      const cutShort = [...tests.keys()].filter((test) => test.startsWith(within) && !isWholeUnit(test));
      for (const report of [within, ...cutShort].flatMap(reportsOf)) report.fault ??= reason;
    }
  }
  for (const { unit } of spec.tests) {
    const report = reports.get(unit)!;
    if (!hasRun(report)) report.fault ??= NOT_RUN;
  }
  for (const [test, verdict] of unowned) last.tests.set(test, verdict);

  // A fault that some unit's failure explains must not count against the last unit too.
  const anyFails = [...reports.values()].some(fails);
  if (!anyFails) last.fault = fault ?? readings.flatMap(({ gaps }) => gaps)[0]?.reason ?? null;
  if (hasRun(last) || last.fault !== null) return reports;
  if (!anyFails && [...reports.values()].some(hasRun)) last.tests.set(WHOLE_SUITE, 'passed');
  else last.fault = NOT_RUN;
  return reports;
}

function hasRun({ tests }: OpenReport): boolean {
  return [...tests.values()].some((verdict) => verdict !== 'skipped');
}

function fails({ tests, fault }: OpenReport): boolean {
  return fault !== null || [...tests.values()].includes('failed');
}
