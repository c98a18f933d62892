import { groupBy } from '../../dags/collections.js';
import { spearman } from '../../dags/statistics.js';
import { feedbackScores, type FeedbackScores } from '../results/feedback-scores.js';
import { isScored } from '../results/run-means.js';
import { feedbackLabel, loopLabel } from '../results/trial-profile.js';
import type { TrialResult } from '../results/trial-result.js';
import type { LoadedRun } from './loaded-run.js';

const FEWEST_AGENTS = 3;
/** Means that are equal but for the order of their sums must tie. */
const SIGNIFICANT_DIGITS = 12;

/** Spearman's correlation between agents' static and live scores; `null` if all tie on either side. */
export interface RankCorrelation extends FeedbackScores {
  /** The run that the static side replays, and the live side's loop and feedback. */
  replayOf: string;
  live: string;
  agents: number;
  tasks: number;
}

const replayedBy = ({ summary }: LoadedRun): string => summary.replayOf!;
const setupOf = ({ trials: [trial] }: LoadedRun): string =>
  `${loopLabel(trial!)}, feedback ${feedbackLabel(trial!.feedback)}`;

/** One for each replayed run and each live setup that enough agents share; failing that, one over all the runs. */
export function rankCorrelations(runs: readonly LoadedRun[]): RankCorrelation[] {
  const scored = runs.filter(({ trials }) => trials.some(isScored));
  const statics = scored.filter(({ summary }) => summary.mode === 'static');
  const lives = scored.filter(({ summary }) => summary.mode === 'live');
  const likeForLike = [...groupBy(statics, replayedBy).values()].flatMap((replays) =>
    [...groupBy(lives, setupOf).values()].flatMap((alike) => correlate(replays, alike)),
  );
  return likeForLike.length > 0 ? likeForLike : correlate(statics, lives);
}

function correlate(statics: LoadedRun[], lives: LoadedRun[]): RankCorrelation[] {
  const [staticRuns, liveRuns] = [
    groupBy(statics, ({ agentKey }) => agentKey),
    groupBy(lives, ({ agentKey }) => agentKey),
  ];
  const agentKeys = [...staticRuns.keys()].filter((agentKey) => liveRuns.has(agentKey));
  if (agentKeys.length < FEWEST_AGENTS) return [];
  const staticSide = agentKeys.map((agentKey) => staticRuns.get(agentKey)!);
  const liveSide = agentKeys.map((agentKey) => liveRuns.get(agentKey)!);

  // An agent's several runs count as further attempts.
  const trialsOf = (own: LoadedRun[]): TrialResult[] => own.flatMap(({ trials }) => trials).filter(isScored);
  const [first, ...others] = [...staticSide, ...liveSide].map((own) => new Set(trialsOf(own).map(({ task }) => task)));
  const shared = new Set([...first!].filter((task) => others.every((tasks) => tasks.has(task))));
  const scoresOf = (side: LoadedRun[][], metric: keyof FeedbackScores): number[] =>
    side
      .flatMap((own) => feedbackScores(trialsOf(own).filter(({ task }) => shared.has(task)))[metric] ?? [])
      .map((score) => Number(score.toPrecision(SIGNIFICANT_DIGITS)));
  const rho = (metric: keyof FeedbackScores): number | null => {
    const [xs, ys] = [scoresOf(staticSide, metric), scoresOf(liveSide, metric)];
    return xs.length === agentKeys.length && ys.length === agentKeys.length ? spearman(xs, ys) : null;
  };
  return [
    {
      replayOf: [...groupBy(staticSide.flat(), replayedBy).keys()].join('; '),
      live: [...groupBy(liveSide.flat(), setupOf).keys()].join('; '),
      agents: agentKeys.length,
      tasks: shared.size,
      mrr: rho('mrr'),
      recall: rho('recall'),
    },
  ];
}
