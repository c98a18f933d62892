import { totalSpent, type Spending } from '../../dags/spending.js';
import type { EventOf } from '../../traces/events.js';
import { jobAddress } from '../../traces/state/jobs.js';
import { TrialContext } from '../trial/context.js';
import { jobEnding, jobOpening } from './job-events.js';

/** What is needed here of the live parts of a job. */
interface JobRuntime {
  context: TrialContext;
  abandon(): Promise<void>;
  stopAll(): Promise<void>;
}

/** A trial's parallel agents on this worker. Each has a trace, folders and a sandbox of its own. */
export class ParallelAgents<Runtime extends JobRuntime> {
  private readonly runtimes = new Map<number, Promise<Runtime>>();
  private readonly contexts = new Map<number, TrialContext>();
  private stopped = false;

  constructor(
    private readonly context: TrialContext,
    private readonly createRuntime: (context: TrialContext) => Runtime,
  ) {}

  /** Begins the job's trace, unless it has begun. */
  async open(round: number): Promise<void> {
    const trace = this.context.deps.run.trace(jobAddress(this.context.address, round));
    const begun = await trace.read().then(
      ({ standing }) => standing.seq,
      () => 0,
    );
    const events = (await jobOpening(this.context, round)).slice(begun);
    if (events.length > 0) await trace.append(begun, events);
  }

  async runtimeOf(round: number): Promise<Runtime> {
    if (this.stopped) throw new DOMException('the trial has left this worker', 'AbortError');
    const { context } = this;
    const address = jobAddress(context.address, round);
    await context.deps.run.trace(address).read();
    const known = this.runtimes.get(round);
    if (known) return known;
    const within = { context, spent: () => this.spentBeside(round) };
    const runtime = TrialContext.open(context.deps, address, context.fence, within).then((own) => {
      this.contexts.set(round, own);
      return this.createRuntime(own);
    });
    this.runtimes.set(round, runtime);
    runtime.catch(() => this.runtimes.delete(round));
    return runtime;
  }

  /** The job's files are in the store by now, so its folders can go. */
  async end(round: number): Promise<EventOf<'job-ended'>> {
    const runtime = await this.runtimeOf(round);
    await runtime.abandon();
    this.runtimes.delete(round);
    this.context.deps.run.release(runtime.context.address);
    return jobEnding(this.context.record, round, runtime.context.record);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all(
      [...this.runtimes.values()].map(async (runtime) => (await runtime.catch(() => undefined))?.stopAll()),
    );
  }

  /** What the trial has spent, with its other running jobs. */
  private spentBeside(round: number): Spending {
    const { spent, jobs } = this.context.record.standing;
    const working = new Set(jobs.filter(({ stage }) => stage === 'working').map((job) => job.round));
    for (const other of this.contexts.keys()) if (!working.has(other)) this.contexts.delete(other);
    return totalSpent(
      spent,
      ...[...this.contexts].flatMap(([other, { record }]) => (other === round ? [] : [record.standing.spent])),
    );
  }
}
