import type { ProbeTry } from '../../dags/guidance-probes.js';
import type { Iteration } from '../../traces/tune-state.js';
import type { Entry } from '../entries.js';
import type { Kit } from '../kit.js';
import type { TrialAddress } from '../residents.js';
import type { Tenancy } from '../tenancy.js';
import type { Tuner } from './tuner.js';

export interface TuneActivities {
  nextIteration(this: void, address: TrialAddress): Promise<Iteration | null>;
  writeProbes(this: void, address: TrialAddress, iteration: number): Promise<Entry[]>;
  openTries(this: void, address: TrialAddress, iteration: number): Promise<ProbeTry[]>;
  attemptProbe(this: void, address: TrialAddress, tried: ProbeTry): Promise<Entry[]>;
  gradeAttempt(this: void, address: TrialAddress, tried: ProbeTry): Promise<Entry[]>;
  judgeVersion(this: void, address: TrialAddress, iteration: number): Promise<Entry[]>;
  diagnoseGuidance(this: void, address: TrialAddress, iteration: number): Promise<Entry[]>;
  reviseGuidance(this: void, address: TrialAddress, iteration: number): Promise<Entry[]>;
}

export function tuneActivities(kit: Kit): TuneActivities {
  const tuner = (tenancy: Tenancy): Promise<Tuner> =>
    tenancy.keep(async (site) => (await import('./tuner.js')).Tuner.open(site));
  return {
    nextIteration: (address) => kit.atSite(address, async (tenancy) => (await tuner(tenancy)).state.iteration),
    writeProbes: (address, at) => kit.entriesOf(address, async (tenancy) => (await tuner(tenancy)).writeProbes(at)),
    openTries: (address, at) => kit.atSite(address, async (tenancy) => (await tuner(tenancy)).openTries(at)),
    attemptProbe: (address, tried) => kit.entriesOf(address, async (tenancy) => (await tuner(tenancy)).attempt(tried)),
    gradeAttempt: (address, tried) => kit.entriesOf(address, async (tenancy) => (await tuner(tenancy)).grade(tried)),
    judgeVersion: (address, at) => kit.entriesOf(address, async (tenancy) => (await tuner(tenancy)).judge(at)),
    diagnoseGuidance: (address, at) => kit.entriesOf(address, async (tenancy) => (await tuner(tenancy)).diagnose(at)),
    reviseGuidance: (address, at) => kit.entriesOf(address, async (tenancy) => (await tuner(tenancy)).revise(at)),
  };
}
