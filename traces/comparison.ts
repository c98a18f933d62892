import { bootstrap, mcnemar, mean, pairedRateInterval, type Interval } from '../dags/statistics.js';
import { FORMAT, type EventOf } from './events.js';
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

type Header = EventOf<'started'>;

/** What must be equal for a difference to be the agents'. */
const CONDITIONS: Record<string, (header: Header, trial: TrialResult) => unknown> = {
  'versions of their tasks': ({ task }) => task.digest,
  'lock files': ({ task }) => task.units.some((unit) => unit.lockedTests),
  'budgets of rounds': ({ settings }) => (settings.loop === 'single' ? 1 : settings.rounds),
  'budgets of time': ({ settings }) => [settings.agentTimeMs, settings.roundTimeMs, Boolean(settings.sharesTime)],
  'budgets of tokens, steps or cost': ({ settings: { budget } }) => [budget.tokens, budget.steps, budget.cost],
  feedback: (_, { protocol }) => protocol,
  rechecks: ({ settings }) => settings.recheck,
  'network access': ({ settings }) => [settings.network, settings.allowHosts],
};

export interface ComparedRun extends RunSummary, Record<keyof typeof MEANS, number | null> {
  run: string;
  agent: string;
  model: string | null;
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
}

export interface Comparison {
  format: typeof FORMAT;
  runs: ComparedRun[];
  differences: Difference[];
  warnings: string[];
}

interface Loaded {
  name: string;
  trials: TrialResult[];
  summary: RunSummary;
  /** By task, each of the conditions as JSON. */
  conditions: Map<string, string[]>;
}

export async function compareRuns(named: [name: string, run: RunFolder][]): Promise<Comparison> {
  const runs: Loaded[] = [];
  for (const [name, run] of named) runs.push(await load(name, run));
  const pairs = runs.flatMap((a, index) => runs.slice(index + 1).map((b) => [a, b] as const));
  const unscored = runs.filter(({ summary }) => summary.errors + summary.unfinished > 0);
  return {
    format: FORMAT,
    runs: runs.map(describe),
    differences: pairs.flatMap(([a, b]) => [
      ...differ(a, b, 'resolveRate', isResolved),
      ...differ(a, b, 'unitPassRate', ({ metrics }) => metrics.unitPassRate),
    ]),
    warnings: [
      ...unscored.map(
        ({ name, summary }) =>
          `${name} has ${summary.errors} errors and ${summary.unfinished} unfinished trials, which are in no rate.`,
      ),
      ...pairs.flatMap(([a, b]) => mismatches(a, b)),
    ],
  };
}

async function load(name: string, run: RunFolder): Promise<Loaded> {
  const conditions = new Map<string, string[]>();
  const { trials, summary } = await run.score((header, trial) => {
    conditions.set(
      trial.task,
      Object.values(CONDITIONS).map((of) => JSON.stringify(of(header, trial))),
    );
  });
  return { name, trials, summary, conditions };
}

function describe({ name, trials, summary }: Loaded): ComparedRun {
  const means = Object.fromEntries(
    Object.entries(MEANS).map(([field, measure]) => [field, meanOverTasks(trials, measure)]),
  );
  const { agent, model } = trials[0]!;
  return {
    run: name,
    agent,
    model,
    tasks: valuesByTask(trials, isResolved).size,
    ...summary,
    ...(means as Record<keyof typeof MEANS, number | null>),
  };
}

function differ(a: Loaded, b: Loaded, metric: Difference['metric'], measure: Measure): Difference[] {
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
    },
  ];
}

function mismatches(a: Loaded, b: Loaded): string[] {
  const shared = [...a.conditions.keys()].filter((task) => b.conditions.has(task));
  const unlike = Object.keys(CONDITIONS).filter((_, index) =>
    shared.some((task) => a.conditions.get(task)![index] !== b.conditions.get(task)![index]),
  );
  if (shared.length < Math.max(a.conditions.size, b.conditions.size)) {
    unlike.unshift(
      `tasks (they share ${shared.length}, of ${a.conditions.size} and ${b.conditions.size}; only those are paired)`,
    );
  }
  return unlike.map((what) => `${a.name} and ${b.name} differ in ${what}.`);
}
