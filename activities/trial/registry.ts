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
  /** For one of its workers' rounds. */
  job?: number;
}

export interface WorkerSetup {
  /** In a fleet, its name is also the task queue that only it polls. */
  name: string;
  slots: number;
  procedures: readonly Procedure[];
  depsOf(run: string): Promise<Deps>;
}

interface Resident {
  address: TrialAddress;
  runtime?: Promise<TrialRuntime>;
  /** The trace's length when this worker took the trial's agent on; absent if it only tests for it. */
  claimedAt?: number;
  busy: number;
  usedAt: number;
}

/** The trials that this worker holds. */
export class TrialRegistry {
  private readonly registry = new Map<string, Resident>();
  private leaving = false;

  constructor(readonly setup: WorkerSetup) {}

  /** Takes a slot for a trial. Whatever this worker still had of it is older than the store. */
  async claim(address: TrialAddress): Promise<string> {
    await this.evict(address);
    const { standing } = await (await this.setup.depsOf(address.run)).run.trace(address.trial).read();
    const claimed = [...this.registry.values()].filter(({ claimedAt }) => claimedAt !== undefined);
    if (this.leaving || claimed.length >= this.setup.slots) {
      throw ApplicationFailure.create({ message: `${this.setup.name} has no free slot`, category: 'BENIGN' });
    }
    this.registry.set(keyOf(address), { address, claimedAt: standing.seq, busy: 0, usedAt: awakeMs() });
    return this.setup.name;
  }

  async visit<Result>(address: TrialAddress, work: (runtime: TrialRuntime) => Promise<Result>): Promise<Result> {
    if (this.leaving) throw this.lost();
    const resident = this.registry.get(keyOf(address)) ?? { address, busy: 0, usedAt: 0 };
    this.registry.set(keyOf(address), resident);
    resident.busy++;
    try {
      resident.runtime ??= this.moveIn(resident);
      resident.runtime.catch(() => (resident.runtime = undefined));
      const runtime = await resident.runtime;
      await runtime.context.deps.run.trace(address.trial).read();
      return await work(address.job === undefined ? runtime : await runtime.parallelAgents.runtimeOf(address.job));
    } catch (error) {
      throw this.registry.get(keyOf(address)) === resident ? error : this.lost();
    } finally {
      resident.busy--;
      resident.usedAt = awakeMs();
    }
  }

  async forget(address: TrialAddress): Promise<void> {
    this.registry.delete(keyOf(address));
    (await this.setup.depsOf(address.run)).run.release(address.trial);
  }

  /** Lets go of the trials that have ended, or gone to another worker while this one was silent. */
  async sweep(): Promise<void> {
    for (const resident of [...this.registry.values()]) {
      const idle = resident.busy === 0 && awakeMs() - resident.usedAt > IDLE_MS;
      if (idle || (await this.isReplaced(resident))) await this.evict(resident.address);
    }
  }

  /** Ends all that runs here. The trials' workflows then find other workers. */
  async leave(): Promise<void> {
    this.leaving = true;
    await Promise.allSettled([...this.registry.values()].map(({ address }) => this.evict(address)));
  }

  private async moveIn(resident: Resident): Promise<TrialRuntime> {
    const fence = async (): Promise<void> => {
      if (await this.isReplaced(resident)) throw this.lost();
    };
    const { run, trial } = resident.address;
    const context = await TrialContext.open(await this.setup.depsOf(run), trial, fence);
    return new TrialRuntime(
      context,
      this.setup.procedures.find(({ name }) => name === context.record.procedure?.name),
    );
  }

  private async isReplaced({ address, claimedAt }: Resident): Promise<boolean> {
    if (claimedAt === undefined) return false;
    const { assignment } = (await (await this.setup.depsOf(address.run)).run.trace(address.trial).read()).standing;
    return assignment !== null && assignment.seq >= claimedAt && assignment.worker !== this.setup.name;
  }

  private async evict(address: TrialAddress): Promise<void> {
    const resident = this.registry.get(keyOf(address));
    if (!resident) return;
    this.registry.delete(keyOf(address));
    await (await resident.runtime?.catch(() => undefined))?.abandon();
    if (!this.registry.has(keyOf(address))) await this.forget(address);
  }

  private lost(): ApplicationFailure {
    return ApplicationFailure.nonRetryable(`${this.setup.name} no longer holds the trial`, WORKER_LOST);
  }
}

function keyOf({ run, trial }: TrialAddress): string {
  return `${run}/${trial}`;
}
