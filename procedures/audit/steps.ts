import { ApplicationFailure } from '@temporalio/common';
import { BAD_INPUT } from '../../dags/input-error.js';
import type { Probe } from './probe-plan.js';
import { contentOf } from '../../store/manifests.js';
import type { EventBody } from '../../traces/events.js';
import { permanentFailure } from '../../activities/trial/failures.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { CommitReader, type ReadCommit } from './commit-reader.js';
import { Prober } from '../history/prober.js';
import { Surveyor } from './surveyor.js';
import type { ProcedureSteps } from '../../activities/procedure.js';

const PROBES_AT_A_TIME = 100;
/** Each is three events, and a retried append must be short enough to recognise. */
const COMMITS_AT_A_TIME = 5;

type AuditStep = Probe | 'commits';

/** Tests commits until the plan asks for no more, and then makes a checkpoint of each, in order. */
export class AuditSteps implements ProcedureSteps<AuditStep> {
  private readonly surveyor: Surveyor;
  private commits: ReadCommit[] | undefined;

  private constructor(
    private readonly context: TrialContext,
    private readonly prober: Prober,
    private readonly signal: AbortSignal,
  ) {
    const { job } = context.record.header.history!;
    this.surveyor = new Surveyor(context, prober, job as typeof job & { kind: 'audit' });
  }

  static async open(context: TrialContext, signal: AbortSignal): Promise<AuditSteps> {
    return new AuditSteps(context, await Prober.open(context, signal), signal);
  }

  async next(): Promise<AuditStep[]> {
    const { context, surveyor } = this;
    if (!this.commits) {
      await surveyor.catchUp();
      await this.assertAnyResult(surveyor);
      const probes = surveyor.plan.next().slice(0, PROBES_AT_A_TIME);
      if (probes.length > 0) return probes;
    }
    this.commits ??= await this.readCommits();
    return context.record.notesOf('audited').length < this.commits.length ? ['commits'] : [];
  }

  async run(step: AuditStep): Promise<EventBody[]> {
    return step === 'commits' ? this.nextCommits() : [await this.surveyor.probe(step, this.signal)];
  }

  close(): Promise<void> {
    return this.prober.close();
  }

  /** The events of the next few commits. */
  private async nextCommits(): Promise<EventBody[]> {
    const { record, store } = this.context;
    const { prober } = this;
    const checkpoints = new Map(record.notesOf('audited').map(({ commit, checkpoint }) => [commit, checkpoint]));
    let number = record.checkpoints.length;
    const events: EventBody[] = [];
    const all = (this.commits ??= await this.readCommits());
    for (const { audited, checkpoint } of all.slice(record.notesOf('audited').length).slice(0, COMMITS_AT_A_TIME)) {
      if (checkpoint) {
        const tree = await prober.treeOf(audited.commit);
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

  private async readCommits(): Promise<ReadCommit[]> {
    const { prober, surveyor } = this;
    await surveyor.catchUp();
    const reader = new CommitReader(this.context, prober, surveyor);
    const commits: ReadCommit[] = [];
    for (const commit of prober.commits.keys())
      if (surveyor.seen(commit, commit).length > 0) commits.push(await reader.read(commit));
    for (const path of prober.trees.submodules)
      this.context.deps.onProgress(`The submodule ${path} was tested as an empty folder.`);
    if (!(await prober.knowsTestFiles()))
      this.context.deps.onProgress(
        'No test file was found, so a rewritten test cannot be seen. Name them with --test-files.',
      );
    return commits;
  }

  /** Silence at every commit is never a clean audit. */
  private async assertAnyResult(surveyor: Surveyor): Promise<void> {
    const { prober } = this;
    const tip = prober.commits.length - 1;
    const ranAny = (commit: number): boolean =>
      surveyor.seen(commit, commit).some(({ tests }) => [...tests.values()].some((verdict) => verdict !== 'skipped'));
    if ([...prober.commits.keys()].some(ranAny) || surveyor.plan.next().length > 0) return;
    const { unbuilt, log } = surveyor.seen(tip, tip)[0]!;
    const output = (await this.context.store.blobs.get(log)).toString();
    if (unbuilt?.startsWith('setup')) throw permanentFailure(output);
    const fix =
      (await prober.recipeOf(tip)).suites.length === 0
        ? 'no test command was recognised. Name one with --test.'
        : 'the test command reported no test at any commit. It must print TAP, write JUnit XML to $PAWL_REPORT, or be ' +
          'pytest, go test or cargo test; see --results. If it lacks dependencies, add --setup. At the last commit:';
    throw badInput(`${prober.repository.path}: ${fix}`, fix.endsWith(':') ? output : '');
  }
}

function badInput(message: string, output?: string): ApplicationFailure {
  return permanentFailure(BAD_INPUT + message, output);
}
