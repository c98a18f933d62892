import type { Stop } from '../../dags/steps.js';
import type { Entry } from '../trial/entries.js';
import { packed, type Kit } from '../kit.js';
import type { TrialAddress } from '../trial/registry.js';

export interface JobActivities {
  nextJob(this: void, address: TrialAddress): Promise<Entry[] | Stop>;
  openJob(this: void, address: TrialAddress, round: number): Promise<void>;
  endJob(this: void, address: TrialAddress, round: number): Promise<Entry[]>;
  mergeJob(this: void, address: TrialAddress, round: number): Promise<Entry[]>;
}

export function jobActivities(kit: Kit): JobActivities {
  return {
    nextJob: (address) =>
      kit.atTrial(address, async (runtime) => {
        const next = await runtime.inTester((signal) => runtime.dispatcher.nextJob(signal));
        return typeof next === 'string' ? next : packed(next, runtime);
      }),
    openJob: (address, round) => kit.atTrial(address, ({ parallelAgents }) => parallelAgents.open(round)),
    endJob: (address, round) => kit.entriesOf(address, async ({ parallelAgents }) => [await parallelAgents.end(round)]),
    mergeJob: (address, round) =>
      kit.entriesOf(address, (runtime) => runtime.inTester((signal) => runtime.dispatcher.merge(round, signal))),
  };
}
