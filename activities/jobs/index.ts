import type { Stop } from '../../dags/steps.js';
import type { Entry } from '../entries.js';
import { packed, type Kit } from '../kit.js';
import type { TrialAddress } from '../residents.js';

export interface JobActivities {
  nextJob(this: void, address: TrialAddress): Promise<Entry[] | Stop>;
  openJob(this: void, address: TrialAddress, round: number): Promise<void>;
  endJob(this: void, address: TrialAddress, round: number): Promise<Entry[]>;
  mergeJob(this: void, address: TrialAddress, round: number): Promise<Entry[]>;
}

export function jobActivities(kit: Kit): JobActivities {
  return {
    nextJob: (address) =>
      kit.atSite(address, async (tenancy) => {
        const next = await tenancy.inTester((signal) => tenancy.foreman.nextJob(signal));
        return typeof next === 'string' ? next : packed(next, tenancy);
      }),
    openJob: (address, round) => kit.atSite(address, ({ crew }) => crew.open(round)),
    endJob: (address, round) => kit.entriesOf(address, async ({ crew }) => [await crew.end(round)]),
    mergeJob: (address, round) =>
      kit.entriesOf(address, (tenancy) => tenancy.inTester((signal) => tenancy.foreman.merge(round, signal))),
  };
}
