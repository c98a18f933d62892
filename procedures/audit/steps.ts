import { BAD_INPUT } from '../../dags/input-error.js';
import type { Probe } from './probe-plan.js';
import { contentOf } from '../../store/manifests.js';
import type { EventBody } from '../../traces/events.js';
import { permanentFailure } from '../../activities/trial/failures.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { CommitReader, type CommitEvents } from './commit-reader.js';
import { openHistory, type CommitHistory } from '../history/commit-history.js';
import { ProbeRunner } from './probe-runner.js';
import type { ProcedureSteps } from '../../activities/procedure.js';

const PROBES_AT_A_TIME = 100;
/** Each is three events, and a retried append must be short enough to recognise. */
const COMMITS_AT_A_TIME = 5;

type AuditStep = Probe | 'commits';

/** Tests commits until the plan asks for no more, and then makes a checkpoint of each, in order. */
export class AuditSteps implements ProcedureSteps<AuditStep> {
  private readonly probes: ProbeRunner;
  private commits: CommitEvents[] | undefined;

  private constructor(
    private readonly context: TrialContext,
    private readonly history: CommitHistory,
  ) {
    this.probes = new ProbeRunner(context, history);
  }

  static async open(context: TrialContext, signal: AbortSignal): Promise<AuditSteps> {
    return new AuditSteps(context, await openHistory(context, signal));
  }

  async next(): Promise<AuditStep[]> {
    const { context, probes } = this;
    if (!this.commits) {
      await probes.catchUp();
      await this.assertAnyResult();
      const wanted = probes.plan.next().slice(0, PROBES_AT_A_TIME);
      if (wanted.length > 0) return wanted;
    }
    this.commits ??= await this.readCommits();
    return context.record.notesOf('audited').length < this.commits.length ? ['commits'] : [];
  }

  async run(step: AuditStep): Promise<EventBody[]> {
    return step === 'commits' ? this.nextCommits() : [await this.probes.run(step)];
  }

  close(): Promise<void> {
    return this.history.tester.close();
  }

  /** The events of the next few commits. */
  private async nextCommits(): Promise<EventBody[]> {
    const { record, store } = this.context;
    const { history } = this;
    const checkpoints = new Map(record.notesOf('audited').map(({ commit, checkpoint }) => [commit, checkpoint]));
    let number = record.checkpoints.length;
    const events: EventBody[] = [];
    const all = (this.commits ??= await this.readCommits());
    for (const { audited, checkpoint } of all.slice(record.notesOf('audited').length).slice(0, COMMITS_AT_A_TIME)) {
      if (checkpoint) {
        const tree = await history.treeOf(audited.commit);
        const parent = checkpoint.parent === null ? null : checkpoints.get(checkpoint.parent)!;
        const snapshot = record.standing.seq + events.length;
        events.push({
          type: 'snapshot',
          trigger: 'commit',
          tree: await store.trees.save(tree),
          content: contentOf(tree),
        });
        events.push({
          type: 'checkpoint',
          checkpoint: number,
          parent,
          snapshot,
          units: [checkpoint.change],
          protectedChanges: [],
        });
        checkpoints.set(audited.commit, number++);
      }
      events.push({ ...audited, checkpoint: checkpoints.get(audited.commit) ?? null });
    }
    return events;
  }

  private async readCommits(): Promise<CommitEvents[]> {
    const { history, probes } = this;
    await probes.catchUp();
    const reader = new CommitReader(this.context, history, probes);
    const commits: CommitEvents[] = [];
    for (const commit of history.commits.keys())
      if (probes.seen(commit, commit).length > 0) commits.push(await reader.read(commit));
    for (const path of history.submodules)
      this.context.deps.onProgress(`The submodule ${path} was tested as an empty folder.`);
    if (!history.tester.knowsTestFiles)
      this.context.deps.onProgress(
        'No test file was found, so a rewritten test cannot be seen. Name them with --test-files.',
      );
    return commits;
  }

  /** An audit in which no test ran at any commit is an error, and never clean. */
  private async assertAnyResult(): Promise<void> {
    const { history, probes } = this;
    const tip = history.commits.length - 1;
    const ranAny = (commit: number): boolean =>
      probes.seen(commit, commit).some(({ tests }) => [...tests.values()].some((verdict) => verdict !== 'skipped'));
    if ([...history.commits.keys()].some(ranAny) || probes.plan.next().length > 0) return;
    const { unbuilt, log } = probes.seen(tip, tip)[0]!;
    const output = (await this.context.store.blobs.get(log)).toString();
    if (unbuilt?.startsWith('setup')) throw permanentFailure(output);
    const { suites } = await history.tester.recipeOf(await history.treeOf(tip));
    const where = `${BAD_INPUT}${history.repository.path}`;
    if (suites.length === 0)
      throw permanentFailure(`${where}: no test command was recognised. Name one with --test.`, '');
    throw permanentFailure(
      `${where}: the test command reported no test at any commit. It must print TAP, write JUnit XML to $PAWL_REPORT, ` +
        'or be pytest, go test or cargo test; see --results. If it lacks dependencies, add --setup. At the last commit:',
      output,
    );
  }
}
