import type { UnitReport, Verdict } from '../../dags/verdicts.js';
import type { UnitChange } from '../events.js';

/** A trace holds only what changed in each report, which keeps a day of checkpoints small. */

const VERDICTS: readonly Verdict[] = ['passed', 'failed', 'skipped'];

export function changeBetween(unit: string, before: UnitReport | undefined, after: UnitReport): UnitChange {
  const change: UnitChange = { unit, fault: after.fault };
  for (const [test, verdict] of after.tests) {
    if (before?.tests.get(test) !== verdict) (change[verdict] ??= []).push(test);
  }
  for (const test of before?.tests.keys() ?? []) if (!after.tests.has(test)) (change.gone ??= []).push(test);
  return change;
}

export function alters(before: UnitReport | undefined, change: UnitChange): boolean {
  return before?.fault !== change.fault || [...VERDICTS, 'gone' as const].some((list) => change[list]?.length);
}

export function applyChange(before: UnitReport | undefined, change: UnitChange): UnitReport {
  if (before && !alters(before, change)) return before;
  const tests = new Map(before?.tests);
  for (const test of change.gone ?? []) tests.delete(test);
  for (const verdict of VERDICTS) for (const test of change[verdict] ?? []) tests.set(test, verdict);
  return { tests, fault: change.fault };
}
