import { Obligations } from '../../dags/obligations.js';
import type { UnitReport } from '../../dags/verdicts.js';
import type { Finding, Outage, TestedCommit } from './findings.js';
import { Rewrites } from './rewrites.js';

/** The state that a commit's children inherit. */
interface CommitState {
  /** The obligations are tracked once for each kind, since a test that broke can then be dropped. */
  broke: Obligations;
  dropped: Obligations;
  rewrites: Rewrites;
  outages: Outage[];
}

/** Folds the tested commits of a history, each after its parents, into findings and outages. */
export class FindingTracker {
  readonly outages: Outage[] = [];
  private readonly lost: Finding[] = [];
  private readonly states = new Map<number, CommitState>();
  private readonly passedAt = new Map<string, TestedCommit>();
  private readonly failedAt = new Map<string, number>();
  private last: UnitReport | null = null;

  add(tested: TestedCommit): void {
    const { commit, report, flaky } = tested;
    const parents = tested.parents.map((parent) => this.states.get(parent)!);
    // A branch that forked before the range may still have a test that the baseline had lost.
    const isFromOtherBaseline = (test: string): boolean =>
      this.passedAt.get(test)!.commit > 0 && this.passedAt.get(test)!.parents.length === 0;
    const inherited = (kind: 'broke' | 'dropped'): Obligations =>
      Obligations.inherited(
        parents.map((parent) => parent[kind]),
        isFromOtherBaseline,
      );
    const state = {
      broke: inherited('broke'),
      dropped: inherited('dropped'),
      rewrites: new Rewrites(parents.map(({ rewrites }) => rewrites)),
      outages: this.outagesAt(tested, [...new Set(parents.flatMap(({ outages }) => outages))]),
    };
    this.states.set(commit, state);
    if (!report) return;

    for (const kind of ['broke', 'dropped'] as const) {
      const otherKind = state[kind]
        .slipping(report)
        .filter((test) => (report.tests.get(test) === 'failed') !== (kind === 'broke'));
      const slipped = state[kind].record(commit, report, { flaky: [...flaky, ...otherKind], clean: true });
      for (const regression of slipped) this.lost.push(Object.assign(regression, { kind }));
    }
    const unreached = new Set(tested.unreached);
    const passes = (test: string): boolean => report.tests.get(test) === 'passed' && !unreached.has(test);
    for (const finding of state.rewrites.record(commit, tested.earlier, passes)) this.lost.push(finding);
    for (const [test, verdict] of report.tests) {
      if (!this.passedAt.has(test) && (verdict === 'passed' || flaky.includes(test))) this.passedAt.set(test, tested);
      if (!this.failedAt.has(test) && verdict === 'failed') this.failedAt.set(test, commit);
    }
    this.last = report;
  }

  /** Frees what only a child of this commit would need. */
  forget(commit: number): void {
    this.states.delete(commit);
  }

  /** The verdicts at the last commit that builds. */
  get lastReport(): UnitReport | null {
    return this.last;
  }

  get obligations(): number {
    return this.passedAt.size;
  }

  /** In the order of their commits. */
  get findings(): Finding[] {
    const failing = [...(this.last?.tests ?? [])].filter(
      ([test, verdict]) => verdict === 'failed' && !this.passedAt.has(test),
    );
    const neverPassed = failing.map(([test]): Finding => ({
      kind: 'never-passed',
      test,
      brokeAt: this.failedAt.get(test)!,
      fixedAt: null,
    }));
    return [...this.lost, ...neverPassed].sort((a, b) => a.brokeAt - b.brokeAt);
  }

  private outagesAt({ commit, report, fault, unreached, gaps = [] }: TestedCommit, inherited: Outage[]): Outage[] {
    const missing = new Set(unreached);
    const isStillOut = (parts: Outage['parts'] = []): boolean =>
      parts.length === 0 || gaps.some(({ within }) => parts.includes(within));
    const continues = ({ tests, parts }: Outage): boolean =>
      !report ||
      (tests !== null &&
        fault !== null &&
        (tests.length === 0 ? isStillOut(parts) : tests.some((test) => missing.has(test))));
    const open = inherited.filter(continues);
    for (const outage of inherited) if (!continues(outage)) outage.fixedAt ??= commit;

    const known = new Set(open.flatMap(({ tests }) => tests ?? []));
    const tests = report && unreached.filter((test) => !known.has(test));
    // A file that has never loaded must not hide another that does not.
    const newGaps = gaps.filter(({ within }) => !open.some(({ parts }) => parts?.includes(within)));
    const isNew = tests
      ? tests.length + newGaps.length > 0 || open.length === 0
      : open.every((outage) => outage.tests !== null);
    if (fault === null || !isNew) return open;
    this.outages.push({
      reason: newGaps[0]?.reason ?? fault,
      tests,
      parts: newGaps.map(({ within }) => within),
      brokeAt: commit,
      fixedAt: null,
    });
    return [...open, this.outages.at(-1)!];
  }
}
