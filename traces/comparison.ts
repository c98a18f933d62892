import { bootstrap, mcnemar, mean, pairedRateInterval, type Interval } from '../dags/statistics.js';
import { rankCorrelations, type RankCorrelation } from './comparison-ranks.js';
import { conditionsOf, conditionWarnings, mixWarnings } from './comparison-warnings.js';
import { FORMAT } from './events.js';
import type { RunFolder } from './run-folder.js';
import { isResolved, meanOverTasks, valuesByTask, type Measure } from './run-means.js';
import type { RunSummary } from './run-result.js';
import type { TrialResult } from './trial-result.js';

const SIGNIFICANCE = 0.05;
/** With fewer tasks that differ, not even all of them going one way is significant, though a bootstrap would say so. */
const FEWEST_DIFFERING_TASKS = 6;

const MEANS = {
  testPassRate: ({ metrics }) => metrics.testPassRate,
  endStatePassRate: ({ metrics }) => metrics.endStatePassRate,
  depth: ({ metrics }) => metrics.depth,
  contextRounds: ({ metrics }) => metrics.contextRounds,
  edgeF1: ({ metrics }) => metrics.plan?.edgeF1,
  chainF1: ({ metrics }) => metrics.plan?.chainF1,
  closureF1: ({ metrics }) => metrics.plan?.closureF1,
  layerRho: ({ metrics }) => metrics.plan?.layerRho,
  criticalPathRatio: ({ metrics }) => metrics.plan?.criticalPathRatio,
  widthRatio: ({ metrics }) => metrics.plan?.widthRatio,
  branchSwitchRate: ({ metrics }) => metrics.branchSwitchRate,
  patchLengthRatio: ({ metrics }) => metrics.patch?.lengthRatio,
  patchJaccard: ({ metrics }) => metrics.patch?.jaccard,
  authoredTests: ({ metrics }) => metrics.authoredTests?.count,
  failToPass: ({ metrics }) => metrics.authoredTests?.failToPass,
  authoredTestRatio: ({ metrics }) => metrics.authoredTests?.ratio,
  placementJsd: ({ metrics }) => metrics.authoredTests?.placementJsd,
  falseClaims: ({ metrics }) => metrics.falseClaims,
} satisfies Record<string, Measure>;

type LoopProfile = Pick<TrialResult, 'loop' | 'route' | 'workers' | 'ratchet'>;

export interface ComparedRun extends RunSummary, LoopProfile, Record<keyof typeof MEANS, number | null> {
  run: string;
  agent: string;
  model: string | null;
  feedbackTiers: TrialResult['feedback'];
  tasks: number;
}

/** `b` less `a`, over the tasks that both have scored. */
export interface Difference {
  a: string;
  b: string;
  metric: 'resolveRate' | 'unitPassRate';
  tasks: number;
  difference: number;
  interval: Interval;
  p: number;
  test: 'mcnemar' | 'bootstrap';
  withinNoise: boolean;
  /** Set if the two do not measure the same thing. */
  mixed: 'live and static' | 'blind and assisted' | null;
}

export interface Comparison {
  format: typeof FORMAT;
  runs: ComparedRun[];
  differences: Difference[];
  correlations: RankCorrelation[];
  warnings: string[];
}

export interface LoadedRun {
  name: string;
  /** Equal for the runs of one agent and model. */
  player: string;
  trials: TrialResult[];
  summary: RunSummary;
  /** By task, each of the conditions as JSON. */
  conditions: Map<string, string[]>;
}

export async function compareRuns(named: [name: string, run: RunFolder][]): Promise<Comparison> {
  const runs: LoadedRun[] = [];
  for (const [name, run] of named) runs.push(await load(name, run));
  const pairs = runs.flatMap((a, index) => runs.slice(index + 1).map((b) => [a, b] as const));
  return {
    format: FORMAT,
    runs: runs.map(describe),
    differences: pairs.flatMap(([a, b]) => [
      ...differ(a, b, 'resolveRate', isResolved),
      ...differ(a, b, 'unitPassRate', ({ metrics }) => metrics.unitPassRate),
    ]),
    correlations: rankCorrelations(runs),
    warnings: [...mixWarnings(runs), ...conditionWarnings(runs, pairs)],
  };
}

async function load(name: string, run: RunFolder): Promise<LoadedRun> {
  const conditions = new Map<string, string[]>();
  let player = '';
  const { trials, summary } = await run.score((header, { task, agent, model }) => {
    conditions.set(task, conditionsOf(header));
    // Every `--agent-cmd` that was given no name has this one.
    player = JSON.stringify([agent, model, agent === 'command' ? header.settings.custom?.command : null]);
  });
  return { name, player, trials, summary, conditions };
}

function describe({ name, trials, summary }: LoadedRun): ComparedRun {
  const means = Object.fromEntries(
    Object.entries(MEANS).map(([field, measure]) => [field, meanOverTasks(trials, measure)]),
  );
  const { agent, model, loop, route, workers, ratchet, feedback } = trials[0]!;
  return {
    run: name,
    agent,
    model,
    ...{ loop, route, workers, ratchet, feedbackTiers: feedback },
    tasks: valuesByTask(trials, isResolved).size,
    ...summary,
    ...(means as Record<keyof typeof MEANS, number | null>),
  };
}

function differ(a: LoadedRun, b: LoadedRun, metric: Difference['metric'], measure: Measure): Difference[] {
  const [before, after] = [valuesByTask(a.trials, measure), valuesByTask(b.trials, measure)];
  const shared = [...before.keys()].filter((task) => after.has(task));
  if (shared.length === 0) return [];
  const gains = shared.map((task) => mean(after.get(task)!)! - mean(before.get(task)!)!);
  const [gained, lost] = [gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length];
  const exact =
    metric === 'resolveRate' && shared.every((task) => before.get(task)!.length === 1 && after.get(task)!.length === 1);
  const { interval, p } = exact
    ? { interval: pairedRateInterval(gained, lost, shared.length), p: mcnemar(gained, lost) }
    : bootstrap(gains);
  const withinNoise = p >= SIGNIFICANCE || gained + lost < FEWEST_DIFFERING_TASKS;
  return [
    {
      a: a.name,
      b: b.name,
      metric,
      tasks: shared.length,
      difference: mean(gains)!,
      interval,
      p,
      test: exact ? 'mcnemar' : 'bootstrap',
      withinNoise,
      mixed: mixOf(a.summary, b.summary),
    },
  ];
}

function mixOf(a: RunSummary, b: RunSummary): Difference['mixed'] {
  if (a.mode !== b.mode) return 'live and static';
  return a.protocol === b.protocol ? null : 'blind and assisted';
}
