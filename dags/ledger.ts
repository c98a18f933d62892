import { Frontier } from './frontier.js';
import type { Graph } from './graph.js';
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
interface Observed {
  reports: ReadonlyMap<number, UnitReport>;
  rechecks: ReadonlyMap<number, Recheck>;
  /** Every unit that has a recheck, or another report than at the last checkpoint that was recorded. */
  changed: Iterable<number>;
  /** The tested units that are retired from this checkpoint on. */
  retired?: readonly number[];
}

interface Account {
  obligations: Obligations;
  latest?: { report: UnitReport; recheck: Recheck | undefined; tally: Tally };
  turn?: Turn;
}

/** From this checkpoint on, a unit passed or did not. */
interface Turn {
  at: number;
  passes: boolean;
  before: Turn | undefined;
}

/** A rate, or `null` where it is undefined. */
export function share(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

/** Folds a line of checkpoints into releases, obligations and regressions, in time that grows with what changed. */
export class Ledger {
  readonly regressions: Regression[] = [];
  obligations = 0;
  /** The sum, over checkpoints, of the obligations that existed before each. */
  private exposure = 0;
  private testsPassed = 0;
  private testsInAll = 0;
  /** The units that the last checkpoint ran twice; `null` before the first. The next judges them anew, changed or not. */
  private rechecked: readonly number[] | null = null;
  private readonly accounts: (Account | undefined)[];

  private constructor(
    readonly units: readonly LedgerUnit[],
    readonly frontier: Frontier,
  ) {
    this.accounts = units.map(() => undefined);
  }

  static empty(units: readonly LedgerUnit[], graph: Graph): Ledger {
    const tested = units.map((unit) => unit.tested);
    return new Ledger(units, Frontier.sealed(graph, tested));
  }

  copy(): Ledger {
    const { obligations, exposure, testsPassed, testsInAll, rechecked } = this;
    const copies = new Map(this.regressions.map((regression) => [regression, { ...regression }]));
    const accounts = this.accounts.map(
      (account) => account && { ...account, obligations: account.obligations.copy((broken) => copies.get(broken)!) },
    );
    const state = { obligations, exposure, testsPassed, testsInAll, rechecked, accounts };
    return Object.assign(new Ledger(this.units, this.frontier.copy()), state, { regressions: [...copies.values()] });
  }

  /** Takes in a checkpoint, and returns the tested units that it may have altered. */
  record(checkpoint: number, { reports, rechecks, changed, retired = [] }: Observed): number[] {
    const visited = [...retired];
    const passes = (unit: number): boolean => {
      visited.push(unit);
      const report = reports.get(unit);
      return report !== undefined && this.recordUnit(checkpoint, unit, report, rechecks.get(unit));
    };
    for (const unit of retired) {
      this.frontier.retire(unit);
      this.obligations -= this.account(unit).obligations.size;
    }
    this.exposure += this.obligations;
    if (this.rechecked && retired.length === 0)
      this.frontier.advanceFrom([...changed, ...this.rechecked], checkpoint, passes);
    else this.frontier.advance(checkpoint, passes);
    this.rechecked = [...rechecks.keys()];
    return visited;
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
    return this.accounts[unit]?.latest?.tally ?? null;
  }

  /** Whether the unit passed at a checkpoint of this line; `null` if it was not tested there. */
  passedAt(unit: number, checkpoint: number): boolean | null {
    let turn = this.accounts[unit]?.turn;
    while (turn && turn.at > checkpoint) turn = turn.before;
    return turn?.passes ?? null;
  }

  /** The checkpoint since which the unit has not passed; `null` if it passes, or was never tested. */
  failingSince(unit: number): number | null {
    const turn = this.accounts[unit]?.turn;
    return turn && !turn.passes ? turn.at : null;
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
    return { passed: this.testsPassed, total: this.testsInAll };
  }

  get regressionRate(): number | null {
    return share(this.regressions.length, this.exposure);
  }

  private recordUnit(checkpoint: number, unit: number, report: UnitReport, recheck: Recheck | undefined): boolean {
    const account = this.account(unit);
    const { obligations, latest, turn } = account;
    if (latest?.report === report && !latest.recheck && !recheck) return latest.tally.passes;

    const before = obligations.size;
    for (const regression of obligations.record(checkpoint, report, recheck)) this.regressions.push(regression);
    this.obligations += obligations.size - before;
    const tally = obligations.tally(report);
    this.testsPassed += tally.passed - (latest?.tally.passed ?? 0);
    this.testsInAll += tally.total - (latest?.tally.total ?? 0);
    account.latest = { report, recheck, tally };
    if (tally.passes !== turn?.passes) account.turn = { at: checkpoint, passes: tally.passes, before: turn };
    return tally.passes;
  }

  private failsOnlyByFlakes(unit: number): boolean {
    const latest = this.accounts[unit]?.latest;
    if (!latest?.recheck) return false;
    const { report, recheck, tally } = latest;
    const flaky = new Set(recheck.flaky);
    return flaky.size > 0 && tally.failing.every((test) => flaky.has(test)) && (report.fault === null || recheck.clean);
  }

  private account(unit: number): Account {
    let account = this.accounts[unit];
    if (!account) {
      const { id, lockedTests } = this.units[unit]!;
      account = { obligations: new Obligations(id, lockedTests ?? null), latest: undefined, turn: undefined };
      this.accounts[unit] = account;
    }
    return account;
  }
}
