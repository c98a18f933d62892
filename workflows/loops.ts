import { LOOP_TRAITS } from '../dags/loops.js';
import type { Stop } from '../dags/steps.js';
import { stopAfterRound } from '../dags/stop-rules.js';
import { runInParallel } from './dynamic.js';
import { runRound } from './round.js';
import type { Trial } from './trial-state.js';

/** A loop may be entered at any point of a trial, so it decides from the trial's standing alone. */
export async function runLoop(trial: Trial): Promise<Stop> {
  const { address, activities, standing, rules } = trial;
  const { isParallel, isReplay } = LOOP_TRAITS[rules.loop];
  if (isParallel) return runInParallel(trial);
  if (rules.awaitsFeedback && rules.limits.untilResolved && standing.rounds === 0)
    await trial.record(...(await activities.giveFeedback(address)));
  for (;;) {
    if (!standing.round && standing.toldAfter < standing.rounds) {
      const stop = stopAfterRound(standing, rules.limits, trial.frontier.resolved);
      if (stop) return stop;
      if (isReplay) await trial.rewind(await activities.adoptTurn(address));
      else if (rules.limits.untilResolved) await trial.record(...(await activities.giveFeedback(address)));
    }
    await runRound(trial);
  }
}
