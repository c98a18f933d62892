import type { ProcedureSteps } from '../../activities/procedure.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { permanentFailure } from '../../activities/trial/failures.js';
import { BAD_INPUT } from '../../dags/input-error.js';
import type { Tree } from '../../store/tree.js';
import type { EventBody, EventOf } from '../../traces/events.js';
import { openHistory } from '../history/commit-history.js';
import type { CommitTester, TestRun } from '../history/commit-tester.js';
import { historyOf } from '../history/events.js';
import { eventsOf, readCommits } from './commit-events.js';
import type { CommitEvents } from './commit-reader.js';
import type { Probe } from './probe-plan.js';
import { ProbeResults, type StoredReading } from './probe-results.js';
import { recognitionOf } from './recognition.js';
import type { AuditSubject } from './subject.js';

const PROBES_AT_A_TIME = 100;
/** Each is three events, and a retried append must be short enough to recognise. */
const COMMITS_AT_A_TIME = 5;

type AuditStep = 'recognise' | Probe | 'commits';

/** Tests commits until the plan asks for no more, and then makes a checkpoint of each, in order. */
export class AuditSteps implements ProcedureSteps<AuditStep> {
  private readonly probes: ProbeResults;
  private readonly tip: number;
  private commits: CommitEvents[] | undefined;

  constructor(
    private readonly subject: AuditSubject,
    private readonly tester: CommitTester,
  ) {
    this.probes = new ProbeResults(subject, (tests) => tester.names.learn(tests));
    this.tip = historyOf(subject.record).commits.length - 1;
  }

  static async open(context: TrialContext, signal: AbortSignal): Promise<AuditSteps> {
    const { record, store, address } = context;
    const { tester, treeOf } = await openHistory(context, signal);
    return new AuditSteps({ record, store, address, treeOf }, tester);
  }

  async next(): Promise<AuditStep[]> {
    const { subject, probes } = this;
    if (subject.record.notesOf('recognised').length === 0) return ['recognise'];
    if (!this.commits) {
      await probes.catchUp();
      await this.assertAnyResult();
      const wanted = probes.plan.next().slice(0, PROBES_AT_A_TIME);
      if (wanted.length > 0) return wanted;
    }
    this.commits ??= await readCommits(subject, probes);
    return subject.record.notesOf('audited').length < this.commits.length ? ['commits'] : [];
  }

  async run(step: AuditStep): Promise<EventBody[]> {
    if (step === 'recognise') return [await this.recognise()];
    if (step !== 'commits') return [await this.probe(step)];
    const { subject } = this;
    this.commits ??= await readCommits(subject, this.probes);
    return eventsOf(this.commits.slice(subject.record.notesOf('audited').length).slice(0, COMMITS_AT_A_TIME), subject);
  }

  close(): Promise<void> {
    return this.tester.close();
  }

  private async recognise(): Promise<EventOf<'recognised'>> {
    const tree = await this.subject.treeOf(this.tip);
    return { type: 'recognised', ...recognitionOf(tree, await this.tester.recipeOf(tree), this.tester.testFiles) };
  }

  private async probe(probe: Probe): Promise<EventOf<'probed'>> {
    const { treeOf, store } = this.subject;
    const project = await treeOf(probe.commit);
    const run = await this.testWith(project, await treeOf(probe.testsFrom), probe.attempt);
    const { tests, gaps, unbuilt, log, knownAs, cached = false } = run;
    const failed = [...knownAs].flatMap(([name, known]) =>
      tests.get(known) === 'failed' ? [[known, name] as const] : [],
    );
    const loggedAs = failed.length > 0 ? Object.fromEntries(failed) : undefined;
    const reading = await store.blobs.putJson({ tests: [...tests], gaps, unbuilt, loggedAs } satisfies StoredReading);
    return { type: 'probed', ...probe, reading, log: await store.blobs.put(log), cached };
  }

  /** Where the earlier tests no longer load, the later ones show whether the earlier golden files still hold. */
  private async testWith(project: Tree, earlier: Tree, attempt: number): Promise<TestRun> {
    const { comparison } = this.probes;
    const run = await this.tester.test({
      files: await comparison.withEarlierTests(project, earlier),
      project,
      attempt,
    });
    const files = (run.unbuilt ?? run.gaps[0]) && (await comparison.withEarlierData(project, earlier));
    if (!files) return run;
    const withData = await this.tester.test({ files, project, attempt });
    const failed = [...withData.tests].filter(([name, verdict]) => verdict === 'failed' && !run.tests.has(name));
    return { ...run, tests: new Map([...run.tests, ...failed]), log: run.log + withData.log };
  }

  /** An audit in which no test ran at any commit is an error, and never clean. */
  private async assertAnyResult(): Promise<void> {
    const { subject, probes, tip } = this;
    const { commits, repository } = historyOf(subject.record);
    const ranAny = (commit: number): boolean =>
      probes.seen(commit, commit).some(({ tests }) => [...tests.values()].some((verdict) => verdict !== 'skipped'));
    if ([...commits.keys()].some(ranAny) || probes.plan.next().length > 0) return;
    const { unbuilt, log } = probes.seen(tip, tip)[0]!;
    const output = (await subject.store.blobs.get(log)).toString();
    if (unbuilt?.startsWith('setup')) throw permanentFailure(output);
    const { suites } = await this.tester.recipeOf(await subject.treeOf(tip));
    const where = `${BAD_INPUT}${repository}`;
    if (suites.length === 0)
      throw permanentFailure(`${where}: no test command was recognised. Name one with --test.`, '');
    throw permanentFailure(
      `${where}: the test command reported no test at any commit. It must print TAP, write JUnit XML to $PAWL_REPORT, ` +
        'or be pytest, go test or cargo test; see --results. If it lacks dependencies, add --setup. At the last commit:',
      output,
    );
  }
}
