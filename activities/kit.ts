import { Context } from '@temporalio/activity';
import { FailedInPause } from '../sandbox/capture.js';
import type { EventBody } from '../traces/events.js';
import type { RunFolder } from '../traces/run-folder.js';
import { pack, type Entry } from './entries.js';
import { afterOutage } from './outages.js';
import type { Residents, TrialAddress } from './residents.js';
import type { Tenancy } from './tenancy.js';

const MOST_REPEATS = 20;

/** The ways in which an activity gets at its trial. */
export class Kit {
  constructor(private readonly residents: Residents) {}

  async inRun<Result>(address: TrialAddress, work: (run: RunFolder) => Promise<Result>): Promise<Result> {
    return work((await this.residents.setup.depsOf(address.run)).run);
  }

  /** Work that a pause spoilt is repeated here, so that it uses up none of the tries that are meant for faults. */
  atSite<Result>(address: TrialAddress, work: (tenancy: Tenancy) => Promise<Result>): Promise<Result> {
    const { cancellationSignal } = Context.current();
    const minding = (tenancy: Tenancy, repeats = 0): Promise<Result> =>
      work(tenancy).catch(async (failure) => {
        if (failure instanceof FailedInPause && repeats < MOST_REPEATS) return minding(tenancy, repeats + 1);
        throw await afterOutage(failure, tenancy.site, cancellationSignal);
      });
    return this.inRun(address, () => this.residents.visit(address, minding));
  }

  /** For work that gives events, a dozen at most, for the workflow to append together. */
  entriesOf(address: TrialAddress, work: (tenancy: Tenancy) => Promise<EventBody[]>): Promise<Entry[]> {
    return this.atSite(address, async (tenancy) => packed(await work(tenancy), tenancy));
  }
}

export function packed(events: EventBody[], { site }: Tenancy): Promise<Entry[]> {
  return Promise.all(events.map((event) => pack(event, site.store.blobs)));
}
