import type { Probe } from '../../dags/probe-plan.js';
import type { Entry } from '../entries.js';
import type { Kit } from '../kit.js';
import type { TrialAddress } from '../residents.js';
import type { Tenancy } from '../tenancy.js';
import type { Historian } from './historian.js';

export interface HistoryActivities {
  nextProbes(this: void, address: TrialAddress): Promise<Probe[]>;
  probeCommit(this: void, address: TrialAddress, probe: Probe): Promise<Entry>;
  nextCommits(this: void, address: TrialAddress): Promise<Entry[]>;
  mineTask(this: void, address: TrialAddress): Promise<Entry[]>;
}

export function historyActivities(kit: Kit): HistoryActivities {
  const historian = (tenancy: Tenancy): Promise<Historian> =>
    tenancy.keep(async (site) => new (await import('./historian.js')).Historian(site));
  return {
    nextProbes: (address) => kit.atSite(address, async (tenancy) => (await historian(tenancy)).nextProbes()),
    probeCommit: (address, probe) => kit.atSite(address, async (tenancy) => (await historian(tenancy)).probe(probe)),
    nextCommits: (address) => kit.entriesOf(address, async (tenancy) => (await historian(tenancy)).nextCommits()),
    mineTask: (address) => kit.entriesOf(address, async (tenancy) => (await historian(tenancy)).mine()),
  };
}
