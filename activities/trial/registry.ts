import { ApplicationFailure } from '@temporalio/common';
import { WORKER_LOST } from '../../dags/stop-rules.js';
import { awakeMs } from '../../sandbox/awake.js';
import type { Deps } from './deps.js';
import { TrialContext } from './context.js';
import { TrialRuntime } from './runtime.js';
import type { Procedure } from '../procedure.js';

/** A claim that no activity follows is given up after this long. */
const IDLE_MS = 5 * 60_000;

/** `run` is where the run's store is, and `trial` is the trial's folder in it. */
export interface TrialAddress {
  run: string;
  trial: string;
  /** The round of one of its parallel agents. */
  job?: number;
}

export interface WorkerSetup {
  /** In a fleet, its name is also the task queue that only it polls. */
  name: string;
  slots: number;
  procedures: readonly Procedure[];
  depsOf(run: string): Promise<Deps>;
}

interface HeldTrial {
  address: TrialAddress;
  runtime?: Promise<TrialRuntime>;
  /** The trace's length when this worker took the trial's agent on; absent if it only tests for it. */
  claimedAt?: number;
  busy: number;
  usedAt: number;
}

/** The trials that this worker holds. */
export class TrialRegistry {
  private readonly trials = new Map<string, HeldTrial>();
  private leaving = false;

  constructor(readonly setup: WorkerSetup) {}

  /** Takes a slot for a trial. Whatever this worker still had of it is older than the store. */
  async claim(address: TrialAddress): Promise<string> {
    await this.evict(address);
    const { standing } = await (await this.setup.depsOf(address.run)).run.trace(address.trial).read();
    const claimed = [...this.trials.values()].filter(({ claimedAt }) => claimedAt !== undefined);
    if (this.leaving || claimed.length >= this.setup.slots) {
      throw ApplicationFailure.create({ message: `${this.setup.name} has no free slot`, category: 'BENIGN' });
    }
    this.trials.set(keyOf(address), { address, claimedAt: standing.seq, busy: 0, usedAt: awakeMs() });
    return this.setup.name;
  }

  /** Gives `work` the trial's runtime, which it opens if this worker has none. */
  async use<Result>(address: TrialAddress, work: (runtime: TrialRuntime) => Promise<Result>): Promise<Result> {
    if (this.leaving) throw this.lost();
    const held = this.trials.get(keyOf(address)) ?? { address, busy: 0, usedAt: 0 };
    this.trials.set(keyOf(address), held);
    held.busy++;
    try {
      held.runtime ??= this.openRuntime(held);
      held.runtime.catch(() => (held.runtime = undefined));
      const runtime = await held.runtime;
      await runtime.context.deps.run.trace(address.trial).read();
      return await work(address.job === undefined ? runtime : await runtime.parallelAgents.runtimeOf(address.job));
    } catch (error) {
      throw this.trials.get(keyOf(address)) === held ? error : this.lost();
    } finally {
      held.busy--;
      held.usedAt = awakeMs();
    }
  }

  async forget(address: TrialAddress): Promise<void> {
    this.trials.delete(keyOf(address));
    (await this.setup.depsOf(address.run)).run.release(address.trial);
  }

  /** Lets go of the trials that have ended, or gone to another worker while this one was silent. */
  async sweep(): Promise<void> {
    for (const held of [...this.trials.values()]) {
      const idle = held.busy === 0 && awakeMs() - held.usedAt > IDLE_MS;
      if (idle || (await this.isReplaced(held))) await this.evict(held.address);
    }
  }

  /** Ends all that runs here. The trials' workflows then find other workers. */
  async leave(): Promise<void> {
    this.leaving = true;
    await Promise.allSettled([...this.trials.values()].map(({ address }) => this.evict(address)));
  }

  private async openRuntime(held: HeldTrial): Promise<TrialRuntime> {
    const fence = async (): Promise<void> => {
      if (await this.isReplaced(held)) throw this.lost();
    };
    const { run, trial } = held.address;
    const context = await TrialContext.open(await this.setup.depsOf(run), trial, fence);
    return new TrialRuntime(
      context,
      this.setup.procedures.find(({ name }) => name === context.record.filledBy?.name),
    );
  }

  private async isReplaced({ address, claimedAt }: HeldTrial): Promise<boolean> {
    if (claimedAt === undefined) return false;
    const { assignment } = (await (await this.setup.depsOf(address.run)).run.trace(address.trial).read()).standing;
    return assignment !== null && assignment.seq >= claimedAt && assignment.worker !== this.setup.name;
  }

  private async evict(address: TrialAddress): Promise<void> {
    const held = this.trials.get(keyOf(address));
    if (!held) return;
    this.trials.delete(keyOf(address));
    await (await held.runtime?.catch(() => undefined))?.abandon();
    if (!this.trials.has(keyOf(address))) await this.forget(address);
  }

  private lost(): ApplicationFailure {
    return ApplicationFailure.nonRetryable(`${this.setup.name} no longer holds the trial`, WORKER_LOST);
  }
}

function keyOf({ run, trial }: TrialAddress): string {
  return `${run}/${trial}`;
}
