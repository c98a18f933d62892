import { sumBy } from '../../dags/collections.js';
import { GIVE_UP_REASONS } from '../../dags/steps.js';
import { isScored, meanOverTasks } from './run-means.js';
import { addTallies, NO_CALLS, type GaveUp, type TurnTally } from '../tool-use.js';
import type { TrialResult } from './trial-result.js';

export interface ToolUseSummary {
  toolCallValidity: number | null;
  toolCallsByTurn: TurnTally[] | null;
  stallRate: number | null;
  gaveUp: GaveUp;
}

/** Over scored trials. A figure that one of them cannot tell is unknown for the run. */
export function toolUseSummary(trials: readonly TrialResult[]): ToolUseSummary {
  const scored = trials.filter(isScored);
  const tallies = scored.map(({ metrics }) => metrics.toolUse ?? { byTurn: null, stalls: null });
  const { byTurn, stalls } = tallies.reduce(addTallies, NO_CALLS);
  const gaveUp = GIVE_UP_REASONS.map(
    (reason) => [reason, sumBy(scored, ({ metrics }) => metrics.gaveUp?.[reason] ?? 0)] as const,
  );
  return {
    toolCallValidity: byTurn && meanOverTasks(scored, ({ metrics }) => metrics.toolUse!.validity),
    toolCallsByTurn: scored.length > 0 ? byTurn : null,
    stallRate: stalls === null ? null : meanOverTasks(scored, ({ metrics }) => Number(metrics.toolUse!.stalls! > 0)),
    gaveUp: Object.fromEntries(gaveUp.filter(([, times]) => times > 0)),
  };
}
