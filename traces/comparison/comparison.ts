import { splitOf, type Split } from './coverage.js';
import { curvesOf, type Curve } from './curves.js';
import { differencesOf, type Difference } from './differences.js';
import { mainEffects, type Effect } from './effects.js';
import { isolationGaps, type IsolationGap } from './isolation-gap.js';
import { loadRun, type LoadedRun } from './loaded-run.js';
import { withHolm } from './paired-test.js';
import { rankCorrelations, type RankCorrelation } from './ranks.js';
import { conditionWarnings, mixWarnings, ownWarnings } from './warnings.js';
import { FORMAT } from '../events.js';
import type { RunFolder } from '../run-folder.js';
import { isResolved, meanOverTasks, valuesByTask, type Measure } from '../results/run-means.js';
import type { RunSummary } from '../results/run-result.js';
import type { TrialResult } from '../results/trial-result.js';

export type { Difference };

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

export interface ComparedRun extends RunSummary, LoopProfile, Split, Record<keyof typeof MEANS, number | null> {
  run: string;
  agent: string;
  model: string | null;
  feedbackTiers: TrialResult['feedback'];
  /** The start of its text's SHA-256, which tells one guidance from another; `null` if it had none. */
  guidance: string | null;
  tasks: number;
  /** If so, each of its `tasks` is one unit. */
  isolated: boolean;
  forkedFrom: { run: string; attempt: number; checkpoint: number } | null;
  /** If so, its plan scores do not measure planning. */
  showGraph: boolean;
}

export interface Comparison {
  format: typeof FORMAT;
  runs: ComparedRun[];
  differences: Difference[];
  effects: Effect[];
  isolationGaps: IsolationGap[];
  curves: Curve[];
  correlations: RankCorrelation[];
  warnings: string[];
}

export async function compareRuns(named: [name: string, run: RunFolder][]): Promise<Comparison> {
  const runs: LoadedRun[] = [];
  for (const [name, run] of named) runs.push(await loadRun(name, run));
  const pairs = runs.flatMap((a, index) => runs.slice(index + 1).map((b) => [a, b] as const));
  return {
    format: FORMAT,
    runs: runs.map(describe),
    differences: withHolm(pairs.flatMap(([a, b]) => differencesOf(a, b))),
    effects: mainEffects(runs),
    isolationGaps: isolationGaps(pairs),
    curves: runs.flatMap(curvesOf),
    correlations: rankCorrelations(runs),
    warnings: [...mixWarnings(runs), ...conditionWarnings(runs, pairs), ...ownWarnings(runs)],
  };
}

function describe(run: LoadedRun): ComparedRun {
  const { name, guidance, trials, summary, isolated } = run;
  const means = Object.fromEntries(
    Object.entries(MEANS).map(([field, measure]) => [field, meanOverTasks(trials, measure)]),
  );
  const { agent, model, loop, route, workers, ratchet, feedback, forkedFrom: fork, showGraph = false } = trials[0]!;
  return {
    run: name,
    agent,
    model,
    ...{ loop, route, workers, ratchet, feedbackTiers: feedback, guidance },
    tasks: valuesByTask(trials, isResolved).size,
    isolated,
    forkedFrom: fork ? { run: fork.run, attempt: fork.attempt, checkpoint: fork.checkpoint } : null,
    showGraph,
    ...summary,
    ...splitOf(run),
    ...(means as Record<keyof typeof MEANS, number | null>),
  };
}
