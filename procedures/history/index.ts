import type { Probe } from '../audit/probe-plan.js';
import type { Entry } from '../../activities/trial/entries.js';
import type { Kit } from '../../activities/kit.js';
import type { TrialAddress } from '../../activities/trial/registry.js';
import type { TrialRuntime } from '../../activities/trial/runtime.js';
import type { Historian } from './historian.js';

export interface HistoryActivities {
  nextProbes(this: void, address: TrialAddress): Promise<Probe[]>;
  probeCommit(this: void, address: TrialAddress, probe: Probe): Promise<Entry>;
  nextCommits(this: void, address: TrialAddress): Promise<Entry[]>;
  mineTask(this: void, address: TrialAddress): Promise<Entry[]>;
}

export function historyActivities(kit: Kit): HistoryActivities {
  const historian = (runtime: TrialRuntime): Promise<Historian> =>
    runtime.keep(async (context) => new (await import('./historian.js')).Historian(context));
  return {
    nextProbes: (address) => kit.atTrial(address, async (runtime) => (await historian(runtime)).nextProbes()),
    probeCommit: (address, probe) => kit.atTrial(address, async (runtime) => (await historian(runtime)).probe(probe)),
    nextCommits: (address) => kit.entriesOf(address, async (runtime) => (await historian(runtime)).nextCommits()),
    mineTask: (address) => kit.entriesOf(address, async (runtime) => (await historian(runtime)).mine()),
  };
}
