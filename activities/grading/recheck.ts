import type { TestSession } from '../../checks/session.js';
import type { Recheck } from '../../dags/verdicts.js';
import type { Unit } from '../../tasks/task.js';
import type { Subject } from './subject.js';
import type { UnitNames } from './unit-names.js';

/** Builds and runs units again on a fresh copy, to tell a flaky test from a regression. It leaves the regressions in `slipping`. */
export async function recheck(
  subject: Subject,
  names: UnitNames,
  units: readonly Unit[],
  slipping: Map<number, string[]>,
): Promise<Map<number, Recheck>> {
  const rechecks = new Map<number, Recheck>();
  const again = async (session: TestSession): Promise<void> => {
    for (const [unit, tests] of slipping) {
      const { report } = await session.run(units[unit]!);
      const passes = (test: string): boolean => report.tests.get(test) === 'passed';
      const { flaky = [], clean = false } = rechecks.get(unit) ?? {};
      rechecks.set(unit, { flaky: [...flaky, ...tests.filter(passes)], clean: clean || report.fault === null });
      const failing = tests.filter((test) => !passes(test));
      if (failing.length > 0) slipping.set(unit, failing);
      else slipping.delete(unit);
    }
  };
  for (let tries = 0; tries < subject.rechecks && slipping.size > 0; tries++)
    await subject.withSession((session) => again(names.guessing(session)));
  return rechecks;
}
