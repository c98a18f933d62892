import { isScored, meanOverTasks } from './run-means.js';
import type { TrialResult } from './trial-result.js';

export interface FeedbackScores {
  mrr: number | null;
  recall: number | null;
}

export function feedbackScores(trials: readonly TrialResult[]): FeedbackScores {
  // A mean that left out the trials whose round is unknown would be mistaken for that of the whole run.
  if (trials.some((trial) => isScored(trial) && !roundIsKnown(trial))) return { mrr: null, recall: null };
  return {
    mrr: meanOverTasks(trials, (trial) => 1 / countsAt(trial)),
    recall: meanOverTasks(trials, (trial) => Number(countsAt(trial) < Infinity)),
  };
}

/** A static trial counts at the earliest turn where its agent or the recorded one passed. */
function countsAt({ resolvedInRound, replay }: TrialResult): number {
  return Math.min(resolvedInRound ?? Infinity, replay?.resolvedInRound ?? Infinity);
}

function roundIsKnown({ unknown, replay }: TrialResult): boolean {
  return !unknown?.includes('resolvedInRound') && !replay?.outdated;
}
