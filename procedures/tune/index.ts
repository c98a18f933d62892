import type { ProbeTry } from './guidance-probes.js';
import type { Iteration } from './state.js';
import type { Entry } from '../../activities/trial/entries.js';
import type { Kit } from '../../activities/kit.js';
import type { TrialAddress } from '../../activities/trial/registry.js';
import type { TrialRuntime } from '../../activities/trial/runtime.js';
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
  const tuner = (runtime: TrialRuntime): Promise<Tuner> =>
    runtime.keep(async (context) => (await import('./tuner.js')).Tuner.open(context));
  return {
    nextIteration: (address) => kit.atTrial(address, async (runtime) => (await tuner(runtime)).state.iteration),
    writeProbes: (address, at) => kit.entriesOf(address, async (runtime) => (await tuner(runtime)).writeProbes(at)),
    openTries: (address, at) => kit.atTrial(address, async (runtime) => (await tuner(runtime)).openTries(at)),
    attemptProbe: (address, tried) => kit.entriesOf(address, async (runtime) => (await tuner(runtime)).attempt(tried)),
    gradeAttempt: (address, tried) => kit.entriesOf(address, async (runtime) => (await tuner(runtime)).grade(tried)),
    judgeVersion: (address, at) => kit.entriesOf(address, async (runtime) => (await tuner(runtime)).judge(at)),
    diagnoseGuidance: (address, at) => kit.entriesOf(address, async (runtime) => (await tuner(runtime)).diagnose(at)),
    reviseGuidance: (address, at) => kit.entriesOf(address, async (runtime) => (await tuner(runtime)).revise(at)),
  };
}
