import type { TestSession } from '../../checks/session.js';
import { TestNames, type Renamed } from '../../dags/test-names.js';
import type { UnitReport } from '../../dags/verdicts.js';
import type { Unit } from '../../tasks/task.js';
import { applyChange } from '../../traces/state/unit-changes.js';
import type { TrialContext } from '../trial/context.js';
import type { Subject } from './subject.js';

/** Gives a trial's tests the names that its lock and its trace have for them, before anything else sees a report. */
export class UnitNames {
  private readonly byUnit = new Map<string, TestNames>();
  private checkpointsRead = 0;

  constructor(private readonly context: TrialContext) {}

  /** A session that renames by shape alone. That is enough to look up a test that the trace has. */
  guessing(session: TestSession, onGuess?: (unit: Unit, reported: UnitReport, guess: Renamed) => void): TestSession {
    if (this.context.format.testNames) return session;
    return {
      expect: session.expect?.bind(session),
      upstream: session.upstream?.bind(session),
      run: async (unit) => {
        const run = await session.run(unit);
        const guess = this.of(unit.id).guess(run.report.tests);
        onGuess?.(unit, run.report, guess);
        return { ...run, report: { ...run.report, tests: guess.tests } };
      },
    };
  }

  /** Does the work on a session that renames. It is done afresh if a new name proves to be another test's. */
  async withSession<Result>(subject: Subject, work: (session: TestSession) => Promise<Result>): Promise<Result> {
    const doubted = new Map<Unit, { reported: UnitReport; guess: Renamed }>();
    const result = await subject.withSession((session) =>
      work(
        this.guessing(session, (unit, reported, guess) => {
          if (this.of(unit.id).doubts(guess, Date.now())) doubted.set(unit, { reported, guess });
        }),
      ),
    );
    if (this.context.format.testsInPlace) return result;

    const repeats: Map<Unit, UnitReport>[] = [];
    let wasWrong = false;
    for (const [unit, { reported, guess }] of doubted) {
      const again = async (nth: number): Promise<UnitReport['tests']> =>
        (repeats[nth] ??= await subject.withSession((session) => reportsOf(session, [...doubted.keys()]))).get(unit)!
          .tests;
      const { knownAs } = await this.of(unit.id).settle(reported.tests, again, Date.now());
      wasWrong ||= knownAs.size < guess.knownAs.size;
      doubted.delete(unit);
    }
    return wasWrong ? this.withSession(subject, work) : result;
  }

  of(unit: string): TestNames {
    const { checkpoints } = this.context.record;
    for (const { units } of checkpoints.slice(this.checkpointsRead))
      for (const change of units) this.namesOf(change.unit).learn(applyChange(undefined, change).tests);
    this.checkpointsRead = checkpoints.length;
    return this.namesOf(unit);
  }

  private namesOf(unit: string): TestNames {
    const { line } = this.context.record;
    const names = this.byUnit.get(unit) ?? new TestNames(line.ledger.units[line.positionOf(unit)]!.lockedTests);
    this.byUnit.set(unit, names);
    return names;
  }
}

export async function reportsOf(session: TestSession, units: readonly Unit[]): Promise<Map<Unit, UnitReport>> {
  const reports = new Map<Unit, UnitReport>();
  for (const unit of units) reports.set(unit, (await session.run(unit)).report);
  return reports;
}
