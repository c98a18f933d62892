import { ApplicationFailure } from '@temporalio/common';
import { BAD_INPUT, InputError } from '../../dags/input-error.js';
import type { Probe } from '../audit/probe-plan.js';
import { contentOf } from '../../store/manifests.js';
import type { EventBody, EventOf } from '../../traces/events.js';
import { permanentFailure } from '../../activities/trial/failures.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { CommitReader, type ReadCommit } from '../audit/commit-reader.js';
import { Prober } from './prober.js';
import { Surveyor } from '../audit/surveyor.js';

const PROBES_AT_A_TIME = 100;
/** Each is three events, and a retried append must be short enough to recognise. */
const COMMITS_AT_A_TIME = 5;

/** The live parts of an audit or of mining, on this worker. */
export class Historian {
  private readonly stopper = new AbortController();
  private prober: Promise<Prober> | undefined;
  private surveyor: Surveyor | undefined;
  private commits: ReadCommit[] | undefined;

  constructor(private readonly context: TrialContext) {}

  async nextProbes(): Promise<Probe[]> {
    const surveyor = await this.survey();
    await surveyor.catchUp();
    await this.assertAnyResult(surveyor);
    return surveyor.plan.next().slice(0, PROBES_AT_A_TIME);
  }

  async probe(probe: Probe): Promise<EventOf<'probed'>> {
    return (await this.survey()).probe(probe, this.stopper.signal);
  }

  /** The events of the next few commits; none once the trace has them all. */
  async nextCommits(): Promise<EventBody[]> {
    const { record, store } = this.context;
    const prober = await this.open();
    const checkpoints = new Map(record.audited.map(({ commit, checkpoint }) => [commit, checkpoint]));
    let number = record.checkpoints.length;
    const events: EventBody[] = [];
    const all = (this.commits ??= await this.readCommits());
    for (const { audited, checkpoint } of all.slice(record.audited.length).slice(0, COMMITS_AT_A_TIME)) {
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

  async mine(): Promise<EventBody[]> {
    const { mineTask } = await import('../mine/mine-task.js');
    return mineTask(this.context, await this.open(), this.stopper.signal).catch((error: unknown) => {
      throw error instanceof InputError ? badInput(error.message) : error;
    });
  }

  async close(): Promise<void> {
    this.stopper.abort();
    await (await this.prober?.catch(() => undefined))?.close();
  }

  private open(): Promise<Prober> {
    // A retry must not meet the last try's failure, such as an image that could not be pulled.
    return (this.prober ??= Prober.open(this.context, this.stopper.signal).catch((error: unknown) => {
      this.prober = undefined;
      throw error;
    }));
  }

  private async survey(): Promise<Surveyor> {
    const { job } = this.context.record.header.history!;
    const prober = await this.open();
    return (this.surveyor ??= new Surveyor(this.context, prober, job as typeof job & { kind: 'audit' }));
  }

  private async readCommits(): Promise<ReadCommit[]> {
    const [prober, surveyor] = [await this.open(), await this.survey()];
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
    const prober = await this.open();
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
