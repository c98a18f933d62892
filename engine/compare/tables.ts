import type { Interval } from '../../dags/statistics.js';
import type { ComparedRun, Comparison, Difference } from '../../traces/comparison/comparison.js';
import { compact, dollars, percent } from '../../traces/figures.js';
import { feedbackLabel, loopLabel } from '../../traces/results/trial-profile.js';
import { knownCost } from '../../traces/results/usage.js';

export interface Table {
  title: string;
  /** The first is the heading. */
  rows: string[][];
}

const fixed = (value: number | null): string => value?.toFixed(2) ?? '–';
const withInterval = (rate: number | null, interval: Interval | null): string =>
  interval ? `${percent(rate)} [${interval.map(percent).join(', ')}]` : '–';
const points = (difference: number): string => `${difference > 0 ? '+' : ''}${(100 * difference).toFixed(1)}`;

/** The prefix keeps a spreadsheet from taking a hash for a number. */
export const guidanceLabel = (hash: string | null): string => (hash === null ? 'none' : `sha256:${hash}`);

const COLUMNS: Record<string, Record<string, (run: ComparedRun) => string>> = {
  Setup: {
    Agent: ({ agent, model }) => (model ? `${agent} ${model}` : agent),
    Loop: (run) => (run.replayOf === null ? loopLabel(run) : `replay of ${run.replayOf}`),
    Feedback: (run) => feedbackLabel(run.feedbackTiers),
    Guidance: (run) => guidanceLabel(run.guidance),
  },
  Outcome: {
    Protocol: ({ protocol, mode }) => (mode === 'static' ? `${protocol}, static` : protocol),
    Tasks: (run) => String(run.tasks),
    'Resolved in round 1': (run) => withInterval(run.firstRoundResolveRate, run.firstRoundInterval),
    Resolved: (run) => withInterval(run.resolveRate, run.resolveInterval),
    Units: (run) => percent(run.unitPassRate),
    Tests: (run) => percent(run.testPassRate),
    Gain: (run) => percent(run.gainRate),
    Depth: (run) => fixed(run.depth),
    MRR: (run) => fixed(run.feedback.mrr),
    Recall: (run) => percent(run.feedback.recall),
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
    'Chain F1': (run) => fixed(run.chainF1),
    'Closure F1': (run) => fixed(run.closureF1),
    'Layer ρ': (run) => fixed(run.layerRho),
    'Critical path': (run) => fixed(run.criticalPathRatio),
    Width: (run) => fixed(run.widthRatio),
    'Branch switches': (run) => percent(run.branchSwitchRate),
  },
  'Implementation and testing': {
    'Patch length': (run) => fixed(run.patchLengthRatio),
    Jaccard: (run) => fixed(run.patchJaccard),
    'Own tests': (run) => fixed(run.authoredTests),
    'Fail to pass': (run) => percent(run.failToPass),
    'Test ratio': (run) => fixed(run.authoredTestRatio),
    'Placement JSD': (run) => fixed(run.placementJsd),
    Regressions: (run) => percent(run.settledRegressionRate),
    'False claims': (run) => fixed(run.falseClaims),
  },
};

export function tablesOf({ runs, differences, correlations }: Comparison): Table[] {
  const tables = Object.entries(COLUMNS).map(([title, columns]) => ({
    title,
    rows: [
      ['Run', ...Object.keys(columns)],
      ...runs.map((run) => [run.run, ...Object.values(columns).map((cell) => cell(run))]),
    ],
  }));
  const rewards = runs.flatMap(({ run, rewards = {} }) =>
    Object.entries(rewards).map(([key, mean]) => [run, key, mean.toFixed(3)]),
  );
  const heading = ['Run', 'Against', 'Metric', 'Tasks', 'Points', '95% interval', 'p', 'Verdict'];
  const ranks = correlations.map(({ replayOf, live, agents, tasks, mrr, recall }) => [
    replayOf,
    live,
    String(agents),
    String(tasks),
    fixed(mrr),
    fixed(recall),
  ]);
  return [
    ...tables,
    { title: 'Mean rewards', rows: [['Run', 'Reward', 'Mean'], ...rewards] },
    { title: 'Paired differences', rows: [heading, ...differences.map(differenceRow)] },
    {
      title: 'Rank correlation of static and live results',
      rows: [['Replay of', 'Live', 'Agents', 'Tasks', 'MRR ρ', 'Recall ρ'], ...ranks],
    },
  ].filter(({ rows }) => rows.length > 1);
}

function differenceRow({ a, b, metric, tasks, difference, interval, p, withinNoise, mixed }: Difference): string[] {
  const verdict = withinNoise ? 'within noise' : difference > 0 ? 'better' : 'worse';
  return [
    b,
    a,
    metric,
    String(tasks),
    points(difference),
    `[${interval.map(points).join(', ')}]`,
    p < 0.001 ? '<0.001' : p.toFixed(3),
    mixed ? `${verdict} (mixes ${mixed})` : verdict,
  ];
}
