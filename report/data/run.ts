import { groupBy, occurrences, sumBy } from '../../dags/collections.js';
import type { Explanation } from '../../traces/results/causes.js';
import { isScored } from '../../traces/results/run-means.js';
import type { RunSummary } from '../../traces/results/run-result.js';
import { feedbackLabel, loopLabel } from '../../traces/results/trial-profile.js';
import type { TrialResult } from '../../traces/results/trial-result.js';
import { knownCost, tokensOf } from '../../traces/results/usage.js';
import { excerptOfText, type Excerpt, type RunContext } from './context.js';

export type FailureCause = Explanation['cause'];

export interface TrialTableRow extends Pick<
  TrialResult,
  'outcome' | 'stop' | 'isolatedUnit' | 'isolatedFrom' | 'isolatedLayer'
> {
  /** `<task>/<attempt>` */
  trial: string;
  unitsDone: number;
  /** Those that have tests. */
  units: number;
  unitPassRate: number | null;
  testPassRate: number | null;
  regressions: number | null;
  rounds: number | null;
  agentTimeMs: number | null;
  tokens: number | null;
  cost: number | null;
  /** The one named `reward`, or else the only one. */
  reward: number | null;
}

/** Trials that are in no rate, and for the same reason. */
export interface Unscored {
  outcome: TrialResult['outcome'];
  message: Excerpt | null;
  trials: string[];
}

export interface RunData {
  summary: RunSummary;
  setup: string[];
  forkedFrom: TrialResult['forkedFrom'];
  tokens: number | null;
  /** Only the scored trials. */
  rows: TrialTableRow[];
  /** The commonest first. */
  causes: { cause: FailureCause; units: number; trials: number }[];
  unscored: Unscored[];
}

export async function runData({ run, room }: RunContext): Promise<RunData> {
  const { summary, trials } = await run.score();
  const scored = trials.filter(isScored);
  return {
    summary,
    setup: trials[0] ? setupOf(trials[0]) : [],
    forkedFrom: trials[0]?.forkedFrom,
    tokens: tokensOf(summary.usage),
    rows: scored.map(rowOf),
    causes: causesOf(scored),
    unscored: unscoredOf(trials, room),
  };
}

function setupOf(trial: TrialResult): string[] {
  const { agent, model, feedback } = trial;
  return [
    `Agent: ${agent}`,
    ...(model ? [`Model: ${model}`] : []),
    `Loop: ${loopLabel(trial)}`,
    `Feedback: ${feedbackLabel(feedback)}`,
  ];
}

function rowOf(trial: TrialResult): TrialTableRow {
  const { outcome, stop, metrics, isolatedUnit, isolatedFrom, isolatedLayer } = trial;
  const rewards = Object.values(metrics.rewards ?? {});
  const tested = Object.values(trial.units).filter(({ state }) => state !== 'untested');
  return {
    trial: nameOf(trial),
    outcome,
    stop,
    ...{ isolatedUnit, isolatedFrom, isolatedLayer },
    unitsDone: tested.filter(({ state }) => state === 'done').length,
    units: tested.length,
    unitPassRate: metrics.unitPassRate,
    testPassRate: metrics.testPassRate,
    regressions: metrics.regressionEvents === null ? null : trial.regressions.length,
    rounds: metrics.rounds,
    agentTimeMs: metrics.agentTimeMs,
    tokens: tokensOf(metrics.usage),
    cost: knownCost(metrics.usage),
    reward: metrics.rewards?.reward ?? (rewards.length === 1 ? rewards[0]! : null),
  };
}

function causesOf(trials: TrialResult[]): RunData['causes'] {
  const perTrial = trials.flatMap(({ units }) => occurrences(Object.values(units).flatMap(({ cause }) => cause ?? [])));
  return [...groupBy(perTrial, ([cause]) => cause)]
    .map(([cause, counts]) => ({ cause, units: sumBy(counts, ([, count]) => count), trials: counts.length }))
    .sort((a, b) => b.units - a.units);
}

/** One outage can fail a thousand trials, so each message is sent once. */
function unscoredOf(trials: TrialResult[], room: number): Unscored[] {
  const unscored = trials.filter((trial) => !isScored(trial));
  const groups = groupBy(unscored, ({ outcome, error }) => JSON.stringify([outcome, error]));
  return [...groups.values()]
    .map((group) => {
      const [{ outcome, error }] = group;
      const message = error === null ? null : excerptOfText(error, room / groups.size);
      return { outcome, message, trials: group.map(nameOf) };
    })
    .sort((a, b) => a.outcome.localeCompare(b.outcome) || b.trials.length - a.trials.length);
}

function nameOf({ task, attempt }: TrialResult): string {
  return `${task}/${attempt}`;
}
