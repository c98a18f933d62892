import { isParallelLoop } from '../../dags/loops.js';
import type { EventOf } from '../events.js';
import type { Fork } from '../origins.js';
import type { FeedbackTier, Loop, TrialSettings } from '../settings.js';

/** The run that a static trial replays. */
export interface Replayed {
  run: string;
  agent: string;
  model: string | null;
  /** The turn at which the recorded trial passed. */
  resolvedInRound: number | null;
  /** The trial was regraded by other tests than those that judged the recorded one. */
  outdated: boolean;
}

/** How a trial was run, as far as that decides what its score may be set beside. */
export interface TrialProfile {
  protocol: 'blind' | 'assisted';
  mode: 'live' | 'static';
  replay: Replayed | null;
  loop: Loop | 'replay';
  /** These two are `null` but for `dynamic`. */
  route: TrialSettings['route'] | null;
  workers: number | null;
  ratchet: boolean;
  /** In a static trial, the recorded run's. */
  feedback: FeedbackTier[];
  /** Each of these is there only if its flag was given. */
  showGraph?: boolean;
  testerNetwork?: 'open';
  testerAllowHosts?: string[];
  passRewards?: Record<string, number>;
  /** Under `--isolated`: the trial's one unit, the task that has it, and its layer there from 0. */
  isolatedUnit?: string;
  isolatedFrom?: string;
  isolatedLayer?: number;
  /** For a fork. Its checkpoints up to `startsAt` are the original's. */
  forkedFrom?: Omit<Fork, 'claims' | 'lateClaims'> & { task: string };
}

export function trialProfile({
  settings,
  replay,
  regradedFrom,
  task,
  isolated,
  fork,
}: EventOf<'started'>): TrialProfile {
  const { loop, route, workers, feedback, showGraph, testerNetwork, testerAllowHosts, passRewards } = settings;
  // Routing by the true graph gates each merge as the ratchet does.
  const ratchet = settings.ratchet || route === 'dag';
  return {
    protocol: ratchet || feedback.length > 0 || replay ? 'assisted' : 'blind',
    mode: replay ? 'static' : 'live',
    replay: replay
      ? {
          run: replay.run,
          agent: replay.agent,
          model: replay.model,
          resolvedInRound: firstResolved(replay.turns),
          outdated: regradedFrom !== undefined && regradedFrom.digest !== task.digest,
        }
      : null,
    loop: replay ? 'replay' : loop,
    route: isParallelLoop(loop) ? route : null,
    workers: isParallelLoop(loop) ? workers : null,
    ratchet,
    feedback,
    ...(showGraph && { showGraph }),
    ...(testerNetwork && { testerNetwork }),
    ...(testerAllowHosts && { testerAllowHosts }),
    ...(passRewards && { passRewards }),
    ...(isolated && { isolatedUnit: isolated.unit, isolatedFrom: isolated.task, isolatedLayer: isolated.layer }),
    ...(fork && { forkedFrom: originOf(fork, task.id) }),
  };
}

function originOf({ claims, lateClaims, ...origin }: Fork, task: string): TrialProfile['forkedFrom'] {
  return { ...origin, task };
}

/** Rounds count from 1. */
export function firstResolved(rounds: readonly { resolved: boolean }[]): number | null {
  const index = rounds.findIndex(({ resolved }) => resolved);
  return index < 0 ? null : index + 1;
}

/** Such as `ralph`, or `dynamic (4 workers, by plan, ratchet)`. */
export function loopLabel(profile: Pick<TrialProfile, 'loop' | 'route' | 'workers' | 'ratchet'>): string {
  const { loop, route, workers, ratchet } = profile;
  const details = [
    workers && `${workers} worker${workers === 1 ? '' : 's'}`,
    route && `by ${route}`,
    ratchet && 'ratchet',
  ];
  return details.some(Boolean) ? `${loop} (${details.filter(Boolean).join(', ')})` : loop;
}

export function feedbackLabel(tiers: readonly FeedbackTier[]): string {
  return tiers.join('+') || 'none';
}
