import type { Entry } from '../entries.js';
import type { Kit } from '../kit.js';
import type { TrialAddress } from '../residents.js';

export interface JudgeActivities {
  judgeStep(this: void, address: TrialAddress): Promise<Entry[]>;
}

export function judgeActivities(kit: Kit): JudgeActivities {
  return { judgeStep: (address) => kit.entriesOf(address, () => Promise.resolve([])) };
}
