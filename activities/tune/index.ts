import type { Entry } from '../entries.js';
import type { Kit } from '../kit.js';
import type { TrialAddress } from '../residents.js';

export interface TuneActivities {
  tuneStep(this: void, address: TrialAddress): Promise<Entry[]>;
}

export function tuneActivities(kit: Kit): TuneActivities {
  return { tuneStep: (address) => kit.entriesOf(address, () => Promise.resolve([])) };
}
