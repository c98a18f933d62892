import type { Interval } from '../../dags/statistics.js';
import type { ComparedRun, Comparison } from '../../traces/comparison/comparison.js';
import { guidanceLabel } from '../../traces/comparison/words.js';
import { compact, counted, dollars, percent } from '../../traces/figures.js';
import { feedbackLabel, loopLabel } from '../../traces/results/trial-profile.js';
import { knownCost } from '../../traces/results/usage.js';
import { testTables } from './test-tables.js';

export { guidanceLabel };

export interface Table {
  title: string;
  /** The main results come first, then the tests of them, then all else. */
  kind: 'results' | 'tests' | 'details';
  /** How to read it. */
  note?: string;
  /** The first is the heading. */
  rows: string[][];
}

type Columns = Record<string, (run: ComparedRun) => string>;

const fixed = (value: number | null): string => value?.toFixed(2) ?? '–';
const withInterval = (rate: number | null, interval: Interval | null): string =>
  interval ? `${percent(rate)} [${interval.map(percent).join(', ')}]` : '–';

const RESULTS: Columns = {
  Protocol: ({ protocol, mode }) => (mode === 'static' ? `${protocol}, static` : protocol),
  Tasks: ({ tasks, isolated }) => (isolated ? `${counted(tasks, 'unit')}, each alone` : String(tasks)),
  'Resolved [95% interval]': (run) => withInterval(run.resolveRate, run.resolveInterval),
  'Units done': (run) => percent(run.unitPassRate),
  'Regression rate': (run) => percent(run.settledRegressionRate),
};

const DETAILS: Record<string, Columns> = {
  Setup: {
    Agent: ({ agent, model }) => (model ? `${agent} ${model}` : agent),
    Loop: (run) => (run.replayOf === null ? loopLabel(run) : `replay of ${run.replayOf}`),
    Feedback: (run) => feedbackLabel(run.feedbackTiers),
    Guidance: (run) => guidanceLabel(run.guidance),
    'Began from': startOf,
  },
  Progress: {
    'Resolved in round 1': (run) => withInterval(run.firstRoundResolveRate, run.firstRoundInterval),
    'Depth after round 1': (run) => fixed(run.depth),
    'Released tests passing': (run) => percent(run.testPassRate),
    'Failing tests fixed': (run) => percent(run.gainRate),
    'MRR of rounds': (run) => fixed(run.feedback.mrr),
    'Ever resolved': (run) => percent(run.feedback.recall),
  },
  'Coverage and precision': {
    Coverage: (run) => withInterval(run.coverage, run.coverageInterval),
    Precision: (run) => withInterval(run.precision, run.precisionInterval),
  },
  Effort: {
    'Context rounds': (run) => fixed(run.contextRounds),
    'Tokens / resolved': ({ tokensPerResolved: tokens }) => (!tokens ? '–' : compact(tokens)),
    'Cost / resolved': ({ costPerResolved: cost, usage }) =>
      knownCost(usage) === null ? 'unknown' : cost === null ? '–' : dollars(cost),
    'pass@k': ({ passAtK }) =>
      Object.entries(passAtK)
        .slice(-1)
        .map(([k, rate]) => `${percent(rate)} at ${k}`)[0] ?? '–',
  },
  Planning: {
    'Edge F1': (run) => fixed(run.edgeF1),
    "A chain's F1": (run) => fixed(run.chainF1),
    'Closure F1': (run) => fixed(run.closureF1),
    'Layer ρ': (run) => fixed(run.layerRho),
    'Layers / nodes': (run) => fixed(run.criticalPathRatio),
    'Width / true': (run) => fixed(run.widthRatio),
    'Branch switches': (run) => percent(run.branchSwitchRate),
    'True graph': ({ showGraph }) => (showGraph ? 'shown to the agent' : 'hidden'),
  },
  'Implementation and testing': {
    'Patch lines / gold': (run) => fixed(run.patchLengthRatio),
    'Overlap with gold': (run) => fixed(run.patchJaccard),
    'Own tests': (run) => fixed(run.authoredTests),
    'Fail to pass': (run) => percent(run.failToPass),
    'Own / task tests': (run) => fixed(run.authoredTestRatio),
    'Placement JSD': (run) => fixed(run.placementJsd),
    'False claims': (run) => fixed(run.falseClaims),
  },
};

export function tablesOf(comparison: Comparison): Table[] {
  const { runs, correlations } = comparison;
  const rowsOf = (columns: Columns): string[][] => [
    ['Run', ...Object.keys(columns)],
    ...runs.map((run) => [run.run, ...Object.values(columns).map((cell) => cell(run))]),
  ];
  const rewards = runs.flatMap(({ run, rewards = {} }) =>
    Object.entries(rewards).map(([key, mean]) => [run, key, mean.toFixed(3)]),
  );
  const ranks = correlations.map(({ replayOf, live, agents, tasks, mrr, recall }) => [
    replayOf,
    live,
    String(agents),
    String(tasks),
    fixed(mrr),
    fixed(recall),
  ]);
  const details = [
    ...Object.entries(DETAILS).map(([title, columns]) => ({ title, rows: rowsOf(columns) })),
    { title: 'Mean rewards', rows: [['Run', 'Reward', 'Mean'], ...rewards] },
    {
      title: 'Rank correlation of static and live results',
      rows: [['Replay of', 'Live', 'Agents', 'Tasks', 'MRR ρ', 'Recall ρ'], ...ranks],
    },
  ];
  const tables: Table[] = [
    { title: 'Results', kind: 'results', rows: rowsOf(RESULTS) },
    ...testTables(comparison).map((table): Table => ({ ...table, kind: 'tests' })),
    ...details.map((table): Table => ({ ...table, kind: 'details' })),
  ];
  return tables.filter(({ rows }) => rows.length > 1);
}

function startOf({ isolated, forkedFrom: fork }: ComparedRun): string {
  if (fork) return `checkpoint ${fork.checkpoint} of ${fork.run}, attempt ${fork.attempt}`;
  return isolated ? "its ancestors' gold" : "the task's base";
}
