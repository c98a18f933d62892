import type { Bench } from '../checks/bench.js';
import { TestNames, type Renamed } from '../dags/test-names.js';
import type { UnitReport } from '../dags/verdicts.js';
import type { Unit } from '../tasks/task.js';
import { applyChange } from '../traces/unit-changes.js';
import type { Site } from './site.js';
import type { Subject } from './subjects.js';

/** Gives a trial's tests the names that its lock and its trace have for them, before anything else sees a report. */
export class UnitNames {
  private readonly byUnit = new Map<string, TestNames>();
  private checkpointsRead = 0;

  constructor(private readonly site: Site) {}

  /** A bench that renames by shape alone. That is enough to look up a test that the trace has. */
  guessing(bench: Bench, onGuess?: (unit: Unit, reported: UnitReport, guess: Renamed) => void): Bench {
    if (this.site.task.prd) return bench;
    return {
      expect: bench.expect?.bind(bench),
      upstream: bench.upstream?.bind(bench),
      run: async (unit) => {
        const run = await bench.run(unit);
        const guess = this.of(unit.id).guess(run.report.tests);
        onGuess?.(unit, run.report, guess);
        return { ...run, report: { ...run.report, tests: guess.tests } };
      },
    };
  }

  /** Does the work on a bench that renames. It is done afresh if a new name proves to be another test's. */
  async withBench<Result>(subject: Subject, work: (bench: Bench) => Promise<Result>): Promise<Result> {
    const doubted = new Map<Unit, { reported: UnitReport; guess: Renamed }>();
    const result = await subject.withBench((bench) =>
      work(
        this.guessing(bench, (unit, reported, guess) => {
          if (this.of(unit.id).doubts(guess, Date.now())) doubted.set(unit, { reported, guess });
        }),
      ),
    );
    // A Harbor task's tests cannot be run again.
    if (this.site.task.harbor) return result;

    const repeats: Map<Unit, UnitReport>[] = [];
    let wasWrong = false;
    for (const [unit, { reported, guess }] of doubted) {
      const again = async (nth: number): Promise<UnitReport['tests']> =>
        (repeats[nth] ??= await subject.withBench((bench) => reportsOf(bench, [...doubted.keys()]))).get(unit)!.tests;
      const { knownAs } = await this.of(unit.id).settle(reported.tests, again, Date.now());
      wasWrong ||= knownAs.size < guess.knownAs.size;
      doubted.delete(unit);
    }
    return wasWrong ? this.withBench(subject, work) : result;
  }

  of(unit: string): TestNames {
    const { checkpoints } = this.site.record;
    for (const { units } of checkpoints.slice(this.checkpointsRead))
      for (const change of units) this.namesOf(change.unit).learn(applyChange(undefined, change).tests);
    this.checkpointsRead = checkpoints.length;
    return this.namesOf(unit);
  }

  private namesOf(unit: string): TestNames {
    const { line } = this.site.record;
    const names = this.byUnit.get(unit) ?? new TestNames(line.ledger.units[line.positionOf(unit)]!.lockedTests);
    this.byUnit.set(unit, names);
    return names;
  }
}

export async function reportsOf(bench: Bench, units: readonly Unit[]): Promise<Map<Unit, UnitReport>> {
  const reports = new Map<Unit, UnitReport>();
  for (const unit of units) reports.set(unit, (await bench.run(unit)).report);
  return reports;
}
