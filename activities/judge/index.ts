import type { Entry } from '../entries.js';
import type { Kit } from '../kit.js';
import type { TrialAddress } from '../residents.js';
import type { Tenancy } from '../tenancy.js';
import type { Court } from './court.js';
import type { Hearing } from './hearing.js';

export interface JudgeActivities {
  nextHearings(this: void, address: TrialAddress): Promise<Hearing[]>;
  hearCriterion(this: void, address: TrialAddress, hearing: Hearing): Promise<Entry[]>;
}

export function judgeActivities(kit: Kit): JudgeActivities {
  const court = (tenancy: Tenancy): Promise<Court> =>
    tenancy.keep(async (site) => new (await import('./court.js')).Court(site));
  return {
    nextHearings: (address) => kit.atSite(address, async (tenancy) => (await court(tenancy)).due()),
    hearCriterion: (address, hearing) =>
      kit.entriesOf(address, async (tenancy) => (await court(tenancy)).hear(hearing)),
  };
}
