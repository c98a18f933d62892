import { Frontier } from './frontier.js';
import { needsByPosition } from './graph.js';
import { Obligations, type Regression, type Tally } from './obligations.js';
import type { Recheck, UnitReport } from './verdicts.js';

export interface LedgerUnit {
  id: string;
  needs: readonly string[];
  tested: boolean;
  /** The unit's tests as they pass on gold, if the task has a lock. */
  lockedTests?: readonly string[];
}

export type UnitState = 'done' | 'flaky' | 'regressed' | 'ready' | 'sealed' | 'untested';

/** What the tester saw at one checkpoint, by unit. */
export interface Observed {
  reports: ReadonlyMap<number, UnitReport>;
  rechecks: ReadonlyMap<number, Recheck>;
}

interface Account {
  obligations: Obligations;
  latest?: { report: UnitReport; recheck: Recheck | undefined; tally: Tally };
}

/** A rate, or `null` where it is undefined. */
export function share(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

/** Folds a line of checkpoints into releases, obligations and regressions. */
export class Ledger {
  readonly frontier: Frontier;
  readonly regressions: Regression[] = [];
  obligations = 0;
  /** The sum, over checkpoints, of the obligations that existed before each. */
  private exposure = 0;
  private readonly accounts = new Map<number, Account>();

  constructor(readonly units: readonly LedgerUnit[]) {
    const tested = units.map((unit) => unit.tested);
    this.frontier = Frontier.sealed(needsByPosition(units), tested);
  }

  record(checkpoint: number, { reports, rechecks }: Observed): void {
    this.exposure += this.obligations;
    this.frontier.advance(checkpoint, (unit) => {
      const report = reports.get(unit);
      return report !== undefined && this.recordUnit(checkpoint, unit, report, rechecks.get(unit));
    });
  }

  /** Whether the unit would pass with this report. Nothing is recorded. */
  passes(unit: number, report: UnitReport): boolean {
    return this.account(unit).obligations.tally(report).passes;
  }

  /** The obligations that this report would break. Nothing is recorded. */
  slipping(unit: number, report: UnitReport): string[] {
    return this.account(unit).obligations.slipping(report);
  }

  /** The unit's tests at the last checkpoint; `null` if it is sealed or untested. */
  tally(unit: number): Tally | null {
    return this.accounts.get(unit)?.latest?.tally ?? null;
  }

  state(unit: number): UnitState {
    const { tested, passing, releasedAt, doneAt } = this.frontier.units[unit]!;
    if (!tested) return 'untested';
    if (passing) return 'done';
    if (this.failsOnlyByFlakes(unit)) return 'flaky';
    if (doneAt !== null) return 'regressed';
    return releasedAt === null ? 'sealed' : 'ready';
  }

  /** The tests of released units at the last checkpoint. */
  get tests(): { passed: number; total: number } {
    const sum = { passed: 0, total: 0 };
    for (const { latest } of this.accounts.values()) {
      sum.passed += latest?.tally.passed ?? 0;
      sum.total += latest?.tally.total ?? 0;
    }
    return sum;
  }

  get regressionRate(): number | null {
    return share(this.regressions.length, this.exposure);
  }

  private recordUnit(checkpoint: number, unit: number, report: UnitReport, recheck: Recheck | undefined): boolean {
    const account = this.account(unit);
    const { obligations, latest } = account;
    // Most units report the same as before, and then nothing can change.
    if (latest?.report === report && !latest.recheck && !recheck) return latest.tally.passes;

    const before = obligations.size;
    for (const regression of obligations.record(checkpoint, report, recheck)) this.regressions.push(regression);
    this.obligations += obligations.size - before;
    account.latest = { report, recheck, tally: obligations.tally(report) };
    return account.latest.tally.passes;
  }

  private failsOnlyByFlakes(unit: number): boolean {
    const latest = this.accounts.get(unit)?.latest;
    if (!latest?.recheck) return false;
    const { report, recheck, tally } = latest;
    const flaky = new Set(recheck.flaky);
    return flaky.size > 0 && tally.failing.every((test) => flaky.has(test)) && (report.fault === null || recheck.clean);
  }

  private account(unit: number): Account {
    let account = this.accounts.get(unit);
    if (!account) {
      const { id, lockedTests } = this.units[unit]!;
      account = { obligations: new Obligations(id, lockedTests ?? null) };
      this.accounts.set(unit, account);
    }
    return account;
  }
}
