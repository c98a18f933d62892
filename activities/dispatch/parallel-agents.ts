import { totalSpent, type Spending } from '../../dags/spending.js';
import type { EventOf } from '../../traces/events.js';
import { jobAddress } from '../../traces/state/jobs.js';
import { TrialContext } from '../trial/context.js';
import type { TrialRuntime } from '../trial/runtime.js';
import type { Dispatcher } from './dispatcher.js';

/** A trial's workers on this machine. Each has a trace, folders and a sandbox of its own. */
export class ParallelAgents {
  private readonly runtimes = new Map<number, Promise<TrialRuntime>>();
  private readonly sites = new Map<number, TrialContext>();
  private stopped = false;

  constructor(
    private readonly context: TrialContext,
    private readonly dispatcher: Dispatcher,
    private readonly moveIn: (context: TrialContext) => TrialRuntime,
  ) {}

  /** Begins the worker's trace, unless it has begun. */
  async open(round: number): Promise<void> {
    const trace = this.context.deps.run.trace(jobAddress(this.context.address, round));
    const begun = await trace.read().then(
      ({ standing }) => standing.seq,
      () => 0,
    );
    const events = (await this.dispatcher.opening(round)).slice(begun);
    if (events.length > 0) await trace.append(begun, events);
  }

  async runtimeOf(round: number): Promise<TrialRuntime> {
    if (this.stopped) throw new DOMException('the trial has left this worker', 'AbortError');
    const { context } = this;
    const address = jobAddress(context.address, round);
    await context.deps.run.trace(address).read();
    if (!this.runtimes.has(round)) {
      const opening = TrialContext.open(context.deps, address, context.fence, {
        context,
        spent: () => this.spentBeside(round),
      });
      this.runtimes.set(
        round,
        opening.then((own) => this.moveIn(this.sites.set(round, own).get(round)!)),
      );
      this.runtimes.get(round)!.catch(() => this.runtimes.delete(round));
    }
    return this.runtimes.get(round)!;
  }

  /** The worker's files are in the store by now, so its folders can go. */
  async end(round: number): Promise<EventOf<'job-ended'>> {
    const runtime = await this.runtimeOf(round);
    await runtime.abandon();
    this.runtimes.delete(round);
    this.context.deps.run.release(runtime.context.address);
    return this.dispatcher.ending(round, runtime.context.record);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all(
      [...this.runtimes.values()].map(async (runtime) => (await runtime.catch(() => undefined))?.stopAll()),
    );
  }

  private spentBeside(round: number): Spending {
    const { spent, jobs } = this.context.record.standing;
    const working = new Set(jobs.filter(({ stage }) => stage === 'working').map((job) => job.round));
    for (const other of this.sites.keys()) if (!working.has(other)) this.sites.delete(other);
    return totalSpent(
      spent,
      ...[...this.sites].flatMap(([other, { record }]) => (other === round ? [] : [record.standing.spent])),
    );
  }
}
