import type { Entry } from '../../activities/trial/entries.js';
import type { Kit } from '../../activities/kit.js';
import type { TrialAddress } from '../../activities/trial/registry.js';
import type { TrialRuntime } from '../../activities/trial/runtime.js';
import type { ProjectJudge } from './project-judge.js';
import type { Hearing } from './hearing.js';

export interface JudgeActivities {
  nextHearings(this: void, address: TrialAddress): Promise<Hearing[]>;
  hearCriterion(this: void, address: TrialAddress, hearing: Hearing): Promise<Entry[]>;
}

export function judgeActivities(kit: Kit): JudgeActivities {
  const court = (runtime: TrialRuntime): Promise<ProjectJudge> =>
    runtime.keep(async (context) => new (await import('./project-judge.js')).ProjectJudge(context));
  return {
    nextHearings: (address) => kit.atTrial(address, async (runtime) => (await court(runtime)).due()),
    hearCriterion: (address, hearing) =>
      kit.entriesOf(address, async (runtime) => (await court(runtime)).hear(hearing)),
  };
}
