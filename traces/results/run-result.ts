import { share } from '../../dags/ledger.js';
import type { Interval } from '../../dags/statistics.js';
import { FORMAT } from '../events.js';
import { feedbackScores, type FeedbackScores } from './feedback-scores.js';
import {
  breakDown,
  intervalOverTasks,
  isResolved,
  isResolvedInRoundOne,
  isScored,
  meanOverTasks,
  meanRewards,
  passAtEachK,
  perResolvedTask,
  type Breakdown,
} from './run-means.js';
import { recurrenceOf, type Recurrence } from './recurrence.js';
import { runWarnings } from './run-warnings.js';
import { toolUseSummary, type ToolUseSummary } from './tool-use-summary.js';
import type { TrialResult } from './trial-result.js';
import { tokensOf, totalUsage, type Usage } from './usage.js';

export interface RunSummary extends ToolUseSummary {
  protocol: TrialResult['protocol'];
  mode: TrialResult['mode'];
  /** The run that a static one replays. */
  replayOf: string | null;
  trials: number;
  errors: number;
  unfinished: number;
  resolved: number;
  resolveRate: number | null;
  /** 95%, by Wilson, over tasks. */
  resolveInterval: Interval | null;
  /** Without outer continuation. */
  firstRoundResolveRate: number | null;
  firstRoundInterval: Interval | null;
  passAtK: Record<string, number>;
  feedback: FeedbackScores;
  tokensPerResolved: number | null;
  costPerResolved: number | null;
  byCategory: Record<string, Breakdown>;
  byTag: Record<string, Breakdown>;
  unitPassRate: number | null;
  gainRate: number | null;
  settledRegressionRate: number | null;
  /** Of all trials, errors included: it is what the run cost. */
  usage: Usage;
  /** What a reader must know before taking these figures at face value. */
  warnings: string[];
  /** Only if a scored trial has rewards. Each is a mean over the tasks that have it. */
  rewards?: Record<string, number>;
  /** Only for a fork. */
  recurrence?: Recurrence;
  /** Only if the run has LoopsBench tasks. As there, `accuracy` counts an error as unresolved. */
  upstream?: { trials: number; resolved: number; accuracy: number | null };
}

export interface RunResult {
  format: typeof FORMAT;
  summary: RunSummary;
  trials: TrialResult[];
}

export function runResult(trials: TrialResult[]): RunResult {
  const count = (outcome: TrialResult['outcome']): number => trials.filter((trial) => trial.outcome === outcome).length;
  const withFirstRounds = isUnknown(trials, 'firstRound') ? [] : trials;
  const replayOf = trials.find(({ replay }) => replay)?.replay?.run ?? null;
  const summary: RunSummary = {
    protocol: trials.some(({ protocol }) => protocol === 'assisted') ? 'assisted' : 'blind',
    mode: replayOf === null ? 'live' : 'static',
    replayOf,
    trials: trials.length,
    errors: count('error'),
    unfinished: count('unfinished'),
    resolved: count('resolved'),
    resolveRate: meanOverTasks(trials, isResolved),
    resolveInterval: intervalOverTasks(trials, isResolved),
    firstRoundResolveRate: meanOverTasks(withFirstRounds, isResolvedInRoundOne),
    firstRoundInterval: intervalOverTasks(withFirstRounds, isResolvedInRoundOne),
    passAtK: passAtEachK(trials),
    feedback: feedbackScores(trials),
    tokensPerResolved: perResolvedTask(trials, ({ metrics }) => tokensOf(metrics.usage)),
    costPerResolved: perResolvedTask(trials, ({ metrics }) => metrics.usage.cost),
    ...toolUseSummary(trials),
    byCategory: breakDown(trials, ({ category }) => (category ? [category] : [])),
    byTag: breakDown(trials, ({ tags }) => tags),
    unitPassRate: meanOfMetric(trials, 'unitPassRate'),
    gainRate: meanOverTasks(trials, ({ metrics }) => metrics.gainRate),
    settledRegressionRate: meanOfMetric(trials, 'settledRegressionRate'),
    usage: totalUsage(trials.map((trial) => trial.metrics.usage)),
    warnings: runWarnings(trials),
  };
  if (trials.some((trial) => isScored(trial) && trial.metrics.rewards)) summary.rewards = meanRewards(trials);
  if (trials.some((trial) => trial.upstream)) summary.upstream = upstreamSummary(trials);
  if (trials[0]?.forkedFrom) summary.recurrence = recurrenceOf(trials);
  return { format: FORMAT, summary, trials };
}

function upstreamSummary(trials: TrialResult[]): RunSummary['upstream'] {
  const ended = trials.filter(({ upstream, outcome }) => upstream && outcome !== 'unfinished');
  const resolved = ended.filter(({ upstream }) => upstream?.resolved).length;
  return { trials: ended.length, resolved, accuracy: share(resolved, ended.length) };
}

function meanOfMetric(trials: TrialResult[], metric: 'unitPassRate' | 'settledRegressionRate'): number | null {
  if (isUnknown(trials, metric)) return null;
  return meanOverTasks(trials, (trial) => trial.metrics[metric]);
}

/** A mean that left out the trials whose value is unknown would be mistaken for that of the whole run. */
function isUnknown(trials: TrialResult[], metric: string): boolean {
  return trials.some((trial) => isScored(trial) && trial.unknown?.includes(metric));
}
