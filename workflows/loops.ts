import type { Entry } from '../activities/trial/entries.js';
import type { Rules } from '../activities/trial/rules.js';
import type { Stop } from '../dags/steps.js';
import { stopReason } from '../dags/stop-rules.js';
import { dynamic } from './dynamic.js';
import { playRound } from './round.js';
import type { Trial } from './trial-state.js';

/** A loop may be entered at any point of a trial, so it decides from the trial's standing alone. */
export const loops: Record<Rules['loop'], (trial: Trial) => Promise<Stop>> = {
  /** One round, with no outer continuation: its limit is 1. */
  single: roundAfterRound,
  /** A fresh agent each round, told what is still unclaimed. */
  ralph: roundAfterRound,
  /** The same, but each round carries the agent's session on, and restates its goal. */
  goal: roundAfterRound,
  dynamic,
  /** Each round begins from a recorded run's code and feedback, so no answer is fed forward. */
  replay: (trial) => playUntilStopped(trial, () => trial.activities.adoptTurn(trial.address)),
};

function roundAfterRound(trial: Trial): Promise<Stop> {
  const { address, activities, rules } = trial;
  return playUntilStopped(trial, rules.limits.untilResolved ? () => activities.giveFeedback(address) : null);
}

async function playUntilStopped(trial: Trial, betweenRounds: (() => Promise<Entry[]>) | null): Promise<Stop> {
  const { standing, rules } = trial;
  for (;;) {
    if (!standing.round && standing.toldAfter < standing.rounds) {
      const stop = stopReason(standing, rules.limits, trial.frontier.resolved);
      if (stop) return stop;
      if (betweenRounds) await trial.record(...(await betweenRounds()));
      if (rules.loop === 'replay') await trial.reloadLedger();
    }
    await playRound(trial);
  }
}
