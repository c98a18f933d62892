import { bestOf, ProbePlan, type Probe, type Observation } from './probe-plan.js';
import type { Gap } from '../../checks/readers/index.js';
import type { Verdict } from '../../dags/verdicts.js';
import { changes, type Tree } from '../../store/tree.js';
import type { EventOf } from '../../traces/events.js';
import type { TrialContext } from '../../activities/trial/context.js';
import type { CommitHistory } from '../history/commit-history.js';
import { jobOf } from '../history/events.js';

interface StoredReading {
  tests: [string, Verdict][];
  gaps: Gap[];
  unbuilt: string | null;
  /** What the log calls each failed test whose name changes. */
  loggedAs?: Record<string, string>;
}

/** One attempt, read back from the store. Its log is a blob. */
export type Attempt = Observation & Omit<StoredReading, 'tests'> & { log: string };

/** Runs an audit's probes, and holds the results of those in the trace. */
export class ProbeRunner {
  readonly plan: ProbePlan;
  readonly flaky = new Set<string>();
  private readonly attempts = new Map<string, Attempt[]>();
  /** Most probes have the same results as another, so each blob is read once. */
  private readonly readings = new Map<string, Omit<Attempt, 'log'>>();
  private readonly testFiles = new Map<number, Tree>();
  private probesRead = 0;

  constructor(
    private readonly context: TrialContext,
    private readonly history: CommitHistory,
  ) {
    const { every, exhaustive } = jobOf(context.record, 'audit');
    this.plan = new ProbePlan({
      parents: history.commits.map(({ parents }) => parents),
      every,
      exhaustive,
      flaky: this.flaky,
      recheck: context.settings.recheck,
      seen: (commit, testsFrom) => this.seen(commit, testsFrom),
      testsEdited: (older, newer) => areEdited(this.testFiles.get(older)!, this.testFiles.get(newer)!),
    });
  }

  async run(probe: Probe): Promise<EventOf<'probed'>> {
    const { tester, treeOf } = this.history;
    const { blobs } = this.context.store;
    const project = await treeOf(probe.commit);
    const files = tester.withTestsOf(project, await treeOf(probe.testsFrom));
    const run = await tester.test({ files, project, attempt: probe.attempt });
    const { tests, gaps, unbuilt, log, knownAs, cached = false } = run;
    const failed = [...knownAs].flatMap(([name, known]) =>
      tests.get(known) === 'failed' ? [[known, name] as const] : [],
    );
    const loggedAs = failed.length > 0 ? Object.fromEntries(failed) : undefined;
    const reading = await blobs.putJson({ tests: [...tests], gaps, unbuilt, loggedAs } satisfies StoredReading);
    return { type: 'probed', ...probe, reading, log: await blobs.put(log), cached };
  }

  seen(commit: number, testsFrom: number): Attempt[] {
    return this.attempts.get(`${commit} ${testsFrom}`) ?? [];
  }

  /** Reads the probes that the trace has gained. */
  async catchUp(): Promise<void> {
    const { record } = this.context;
    const { tester, treeOf } = this.history;
    for (const { commit, testsFrom, reading, log } of record.notesOf('probed').slice(this.probesRead)) {
      const attempts = [...this.seen(commit, testsFrom), { ...(await this.loadReading(reading)), log }];
      if (commit === testsFrom) this.testFiles.set(commit, tester.testFilesOf(await treeOf(commit)));
      this.attempts.set(`${commit} ${testsFrom}`, attempts);
      for (const [test, verdict] of attempts.length > 1 ? bestOf(attempts).tests : [])
        if (verdict === 'passed' && attempts.some(({ tests }) => tests.get(test) === 'failed')) this.flaky.add(test);
      this.probesRead++;
    }
  }

  private async loadReading(blob: string): Promise<Omit<Attempt, 'log'>> {
    if (!this.readings.has(blob)) {
      const stored = await this.context.store.blobs.getJson<StoredReading>(blob);
      const built = !stored.unbuilt;
      this.history.tester.names.learn(new Map(stored.tests));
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

/** A new file leaves the others' tests as they were, unless the runner loads it for them. */
function areEdited(older: Tree, newer: Tree): boolean {
  for (const { path, change } of changes(older, newer))
    if (change !== 'added' || path.endsWith('conftest.py')) return true;
  return false;
}
