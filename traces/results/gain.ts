import { share } from '../../dags/ledger.js';
import { Obligations } from '../../dags/obligations.js';
import { TestNames } from '../../dags/test-names.js';
import type { UnitReport } from '../../dags/verdicts.js';
import type { TrialRecord } from '../record.js';
import { applyChange } from '../state/unit-changes.js';

const NO_REPORT: UnitReport = { tests: new Map(), fault: null };

export interface Gain {
  /** The share of the tests that failed at the start and pass at the end. */
  gainRate: number | null;
  /** What the task gives away: the tested units and the tests that passed before the agent started. */
  passingAtStart: { units: number; tests: number } | null;
}

/** It ignores the gate, so it is known only once every tested unit has been run at the start and at the end. */
export function gainOf(record: TrialRecord): Gain {
  const { header, line, endState } = record;
  const atStart = reportsAtStart(record);
  const isEndKnown = endState !== null || line.ledger.frontier.sealed().length === 0;
  if (!atStart || !isEndKnown || header.imported) return { gainRate: null, passingAtStart: null };

  const passingAtStart = { units: 0, tests: 0 };
  let [gained, failedAtStart] = [0, 0];
  for (const [unit, { id, tested, lockedTests = null }] of header.task.units.entries()) {
    if (!tested) continue;
    const last = line.reports.get(unit) ?? endState?.get(unit) ?? NO_REPORT;
    const { tests, fault } = atStart.get(unit) ?? NO_REPORT;
    // A test whose name changes from run to run had another name at the start.
    const first = { tests: new TestNames(lockedTests ?? last.tests.keys()).guess(tests).tests, fault };
    const obligations = new Obligations(id, lockedTests);
    const [before, after] = [obligations.tally(first), obligations.tally(last)];
    passingAtStart.units += Number(before.passes);
    passingAtStart.tests += before.passed;

    const isNew = (test: string): boolean => first.tests.get(test) !== 'passed';
    const won = (lockedTests ?? [...last.tests.keys()]).filter(
      (test) => last.tests.get(test) === 'passed' && isNew(test),
    ).length;
    gained += won;
    failedAtStart += won;
    if (before.passes || after.passes) continue;
    // A file that could not be imported at the start hid its tests, and a crash at the end hides them too.
    const crashed = Number(after.failing.length === 0);
    failedAtStart += Math.max(after.failing.filter(isNew).length, before.failing.length - won, crashed);
  }
  return { gainRate: share(gained, failedAtStart), passingAtStart };
}

/** By unit; `null` if some were sealed then, and have not been run on those files since. */
function reportsAtStart({ checkpoints: [start], line, work }: TrialRecord): Map<number, UnitReport> | null {
  if (!start) return null;
  const sealed = line.head === start ? work?.units : work?.sealedAtStart;
  const changes = [...start.units, ...(sealed ?? [])];
  if (!sealed && changes.length < line.ledger.units.filter(({ tested }) => tested).length) return null;
  return new Map(changes.map((change) => [line.positionOf(change.unit), applyChange(undefined, change)]));
}
