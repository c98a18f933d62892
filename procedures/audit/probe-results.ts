import { bestOf, ProbePlan, type Observation } from './probe-plan.js';
import type { Gap } from '../../checks/readers/index.js';
import type { Verdict } from '../../dags/verdicts.js';
import { historyOf, jobOf } from '../history/events.js';
import { TestFiles } from '../history/test-files.js';
import { TestComparison } from './edits/comparison.js';
import type { AuditSubject } from './subject.js';

export interface StoredReading {
  tests: [string, Verdict][];
  gaps: Gap[];
  unbuilt: string | null;
  /** What the log calls each failed test whose name changes. */
  loggedAs?: Record<string, string>;
}

/** One attempt, read back from the store. Its log is a blob. */
export type Attempt = Observation & Omit<StoredReading, 'tests'> & { log: string };

/** The results of the probes in an audit's trace, and the plan that follows from them. */
export class ProbeResults {
  readonly plan: ProbePlan;
  readonly comparison: TestComparison;
  readonly flaky = new Set<string>();
  private readonly attempts = new Map<string, Attempt[]>();
  /** Most probes have the same results as another, so each blob is read once. */
  private readonly readings = new Map<string, Omit<Attempt, 'log'>>();
  private readonly testsEdited = new Map<string, boolean>();
  private probesRead = 0;

  constructor(
    private readonly subject: AuditSubject,
    private readonly onReading?: (tests: ReadonlyMap<string, Verdict>) => void,
  ) {
    const { record, store } = subject;
    const { commits, testFiles } = historyOf(record);
    const { every, exhaustive } = jobOf(record, 'audit');
    this.comparison = new TestComparison(store.blobs, new TestFiles(testFiles));
    this.plan = new ProbePlan({
      parents: commits.map(({ parents }) => parents),
      every,
      exhaustive,
      flaky: this.flaky,
      recheck: record.header.settings.recheck,
      seen: (commit, testsFrom) => this.seen(commit, testsFrom),
      testsEdited: (older, newer) => this.testsEdited.get(`${older} ${newer}`)!,
    });
  }

  seen(commit: number, testsFrom: number): Attempt[] {
    return this.attempts.get(`${commit} ${testsFrom}`) ?? [];
  }

  /** Reads the probes that the trace has gained. */
  async catchUp(): Promise<void> {
    const { record, treeOf } = this.subject;
    for (const { commit, testsFrom, reading, log } of record.notesOf('probed').slice(this.probesRead)) {
      const attempts = [...this.seen(commit, testsFrom), { ...(await this.loadReading(reading)), log }];
      this.attempts.set(`${commit} ${testsFrom}`, attempts);
      for (const [test, verdict] of attempts.length > 1 ? bestOf(attempts).tests : [])
        if (verdict === 'passed' && attempts.some(({ tests }) => tests.get(test) === 'failed')) this.flaky.add(test);
      this.probesRead++;
    }
    for (const [older, newer] of this.plan.successions()) {
      const key = `${older} ${newer}`;
      if (this.testsEdited.has(key)) continue;
      this.testsEdited.set(key, await this.comparison.areEdited(await treeOf(older), await treeOf(newer)));
    }
  }

  private async loadReading(blob: string): Promise<Omit<Attempt, 'log'>> {
    if (!this.readings.has(blob)) {
      const stored = await this.subject.store.blobs.getJson<StoredReading>(blob);
      const built = !stored.unbuilt;
      this.onReading?.(new Map(stored.tests));
      this.readings.set(blob, {
        ...stored,
        tests: new Map(stored.tests),
        built,
        isComplete: built && stored.gaps.length === 0,
      });
    }
    return this.readings.get(blob)!;
  }
}
