import type { Stop } from '../dags/standing.js';
import { stopReason, type Limits } from '../dags/stop-rules.js';
import type { Loop } from '../traces/settings.js';
import { playRound } from './round.js';
import type { Trial } from './trial-state.js';

/** A loop may be entered at any point of a trial, so it decides from the trial's standing alone. */
export const loops: Record<Loop, (trial: Trial) => Promise<Stop>> = {
  /** One round, with no outer continuation. */
  single: (trial) => playUntilStopped(trial, { ...trial.limits, rounds: 1 }),
  /** A fresh agent each round, told what is still unclaimed. */
  ralph: (trial) => playUntilStopped(trial, trial.limits),
};

async function playUntilStopped(trial: Trial, limits: Limits): Promise<Stop> {
  for (;;) {
    const stop = stopReason(trial.standing, limits);
    if (stop) return stop;
    await playRound(trial);
  }
}
