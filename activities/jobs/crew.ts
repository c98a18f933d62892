import { totalSpent, type Spending } from '../../dags/spending.js';
import type { EventOf } from '../../traces/events.js';
import { jobAddress } from '../../traces/jobs.js';
import { Site } from '../site.js';
import type { Tenancy } from '../tenancy.js';
import type { Foreman } from './foreman.js';

/** A trial's workers on this machine. Each has a trace, folders and a sandbox of its own. */
export class Crew {
  private readonly tenancies = new Map<number, Promise<Tenancy>>();
  private readonly sites = new Map<number, Site>();
  private stopped = false;

  constructor(
    private readonly site: Site,
    private readonly foreman: Foreman,
    private readonly moveIn: (site: Site) => Tenancy,
  ) {}

  /** Begins the worker's trace, unless it has begun. */
  async open(round: number): Promise<void> {
    const trace = this.site.deps.run.trace(jobAddress(this.site.address, round));
    const begun = await trace.read().then(
      ({ standing }) => standing.seq,
      () => 0,
    );
    const events = (await this.foreman.opening(round)).slice(begun);
    if (events.length > 0) await trace.append(begun, events);
  }

  async tenancyOf(round: number): Promise<Tenancy> {
    if (this.stopped) throw new DOMException('the trial has left this worker', 'AbortError');
    const { site } = this;
    const address = jobAddress(site.address, round);
    await site.deps.run.trace(address).read();
    if (!this.tenancies.has(round)) {
      const opening = Site.open(site.deps, address, site.fence, { site, spent: () => this.spentBeside(round) });
      this.tenancies.set(
        round,
        opening.then((own) => this.moveIn(this.sites.set(round, own).get(round)!)),
      );
      this.tenancies.get(round)!.catch(() => this.tenancies.delete(round));
    }
    return this.tenancies.get(round)!;
  }

  /** The worker's files are in the store by now, so its folders can go. */
  async end(round: number): Promise<EventOf<'job-ended'>> {
    const tenancy = await this.tenancyOf(round);
    await tenancy.abandon();
    this.tenancies.delete(round);
    this.site.deps.run.release(tenancy.site.address);
    return this.foreman.ending(round, tenancy.site.record);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all(
      [...this.tenancies.values()].map(async (tenancy) => (await tenancy.catch(() => undefined))?.stopAll()),
    );
  }

  private spentBeside(round: number): Spending {
    const { spent, jobs } = this.site.record.standing;
    const working = new Set(jobs.filter(({ stage }) => stage === 'working').map((job) => job.round));
    for (const other of this.sites.keys()) if (!working.has(other)) this.sites.delete(other);
    return totalSpent(
      spent,
      ...[...this.sites].flatMap(([other, { record }]) => (other === round ? [] : [record.standing.spent])),
    );
  }
}
