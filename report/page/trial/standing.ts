import type { Change } from '../../data/trial-states.js';
import type { TrialData, TrialUnit } from '../../data/trial.js';
import type { PageRoute, TrialRoute } from '../route.js';

export interface TrialProps {
  data: TrialData;
  route: TrialRoute;
}

/** `at` is the checkpoint on show; -1 if there is none yet. */
export type MomentProps = TrialProps & { at: number };

export function standingAt({ tested, changes }: TrialUnit, at: number): Change {
  return changes.findLast((change) => change.at <= at) ?? { at: 0, state: tested ? 'sealed' : 'untested' };
}

/** With no checkpoint named, or one that the trial does not have, it is the head of the kept line. */
export function checkpointOf({ data, route }: TrialProps): number {
  const named = /^\d+$/.test(route.checkpoint ?? '') ? Number(route.checkpoint) : Infinity;
  return named < data.rounds.length ? named : (data.head ?? -1);
}

export function toRegression(route: PageRoute, regression: number): PageRoute {
  return { ...route, tab: 'regressions', regression: String(regression) };
}

export function momentInWords({ rounds, undone, result }: TrialData, at: number): string {
  if (at <= (result.forkedFrom?.startsAt ?? -1)) return `Checkpoint ${at}, the original’s`;
  const round = rounds[at] === 0 ? 'before the agent' : `round ${rounds[at]}`;
  return `Checkpoint ${at}, ${round}${undone.includes(at) ? ', undone' : ''}`;
}
