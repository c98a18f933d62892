import { join } from 'node:path';
import prettyMs from 'pretty-ms';
import type { UnitState } from '../../dags/ledger.js';
import { counted, percent, listed, oneLine, printable, trialName } from '../../engine/text.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { RunResult } from '../../traces/results/run-result.js';
import type { Outcome, RegressionResult, TrialResult, UnitResult } from '../../traces/results/trial-result.js';
import type { UpstreamResult } from '../../formats/loopsbench/upstream-result.js';
import { shortPath } from '../../engine/paths.js';
import { implementationLines } from '../implement/text.js';
import { figuresOf, usageLine } from './figures.js';
import { testName } from './narrate.js';
import { forkLines, isolatedLines } from './origin.js';
import { prdLines } from './prd.js';
import { printJson } from './print.js';
import { protocolLines } from './protocol.js';
import { slopCodeBenchLines } from './slopcodebench.js';
import { colours, table } from './text.js';
import { toolUseLines } from './tool-use.js';

const MOST_UNITS = 25;
const MOST_REGRESSIONS = 10;
const MOST_REWARDS = 10;
const paint = colours(process.stdout);

const STATES: Record<UnitState, string> = {
  done: paint.green('✓ done'),
  flaky: paint.yellow('~ flaky'),
  regressed: paint.red('✗ regressed'),
  ready: paint.cyan('○ ready'),
  sealed: paint.dim('· sealed'),
  untested: paint.dim('– untested'),
};
const OUTCOMES: Record<Outcome, string> = {
  resolved: paint.green('resolved'),
  unresolved: paint.yellow('unresolved'),
  error: paint.red('error'),
  unfinished: paint.dim('unfinished'),
};

export function printResult(run: RunFolder, result: RunResult, json = false): void {
  if (json) return printJson(result);
  const { trials } = result;
  const place = (key: string): string => printable(shortPath(join(run.path, key)));
  const implementation = trials[0]?.implementation;
  if (implementation) {
    const usage = usageLine(result.summary.usage);
    const ending = [
      `Stop: ${trials[0]!.stop ?? 'none yet'}.${usage ? ` Model: ${usage}.` : ''}`,
      `${paint.dim('Run folder:')} ${place('.')}`,
    ];
    return console.log(
      paragraphs([implementationLines(implementation), trials.flatMap(errorLines), ending]).join('\n'),
    );
  }
  const sections = [
    trials.length === 1 ? trialInFull(trials[0]!, place) : trialTable(result),
    result.summary.warnings.map((warning) => `${paint.yellow('!')} ${oneLine(warning, 500)}`),
    forkLines(result),
    isolatedLines(result),
    toolUseLines(result.summary),
    protocolLines(result),
    prdLines(result),
    rewardLines(result),
    slopCodeBenchLines(result),
    upstreamLines(result),
    regressionLines(trials, place),
    trials.flatMap(protectedLines),
    trials.flatMap(errorLines),
    [`${paint.dim('Run folder:')} ${place('.')}`],
  ];
  console.log(paragraphs(sections).join('\n'));
}

function paragraphs(sections: string[][]): string[] {
  return sections.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : []));
}

type Place = (key: string) => string;

function trialInFull(trial: TrialResult, place: Place): string[] {
  const { metrics, outcome, stop } = trial;
  const effort = [
    metrics.rounds !== null && counted(metrics.rounds, 'round'),
    metrics.checkpoints !== null && counted(metrics.checkpoints, 'checkpoint'),
    metrics.agentTimeMs !== null && `${prettyMs(metrics.agentTimeMs)} of agent time`,
  ].filter((part) => part !== false);
  const headline = `${paint.bold(nameOf(trial))}  ${OUTCOMES[outcome]}  ${paint.dim([`agent ${oneLine(trial.agent)}`, ...(stop ? [`stop: ${stop}`] : []), ...effort].join(' · '))}`;
  if (outcome === 'error' || metrics.checkpoints === 0) return [headline];

  const all = Object.entries(trial.units);
  const telling =
    all.length > MOST_UNITS ? all.filter(([, { state }]) => !['done', 'sealed', 'untested'].includes(state)) : all;
  const units = telling
    .slice(0, MOST_UNITS)
    .map(([id, unit]) => [STATES[unit.state], oneLine(id), paint.dim(unitNote(unit, place))]);
  const more =
    all.length > units.length
      ? [paint.dim(`  and ${counted(all.length - units.length, 'other unit')}, in result.json`)]
      : [];
  return paragraphs([[headline], [...table(units, '  '), ...more], table(figuresOf(metrics), '  ')]).slice(1);
}

function unitNote(unit: UnitResult, place: Place): string {
  const { state, doneAt, retiredAt, failingTests, fault, log, cause, evidence } = unit;
  if (state === 'done') return `first passed at checkpoint ${doneAt}${retiredAt ? `, retired at ${retiredAt}` : ''}`;
  if (evidence && 'blockedBy' in evidence) return `blocked by ${listed(evidence.blockedBy)}`;
  if (state === 'sealed' || state === 'untested') return '';
  const why =
    failingTests.length > 0 ? `failing: ${listed(failingTests, 1)}` : oneLine(fault ?? 'it has no test that ran', 200);
  return [`cause: ${cause}`, why, ...(log ? [place(log)] : [])].join(' · ');
}

function trialTable({ trials, summary }: RunResult): string[] {
  const heading = ['Trial', 'Outcome', 'Stop', 'Rounds', 'Units', 'Tests', 'Gain', 'Regressions', 'Plan F1'];
  const rows = trials.map((trial) => {
    const { metrics, outcome, stop, regressions } = trial;
    if (outcome === 'error') return [nameOf(trial), OUTCOMES.error];
    const settled = regressions.filter(({ transient }) => !transient).length;
    const scores = [
      percent(metrics.unitPassRate),
      metrics.tests === null ? '–' : `${metrics.testsPassed}/${metrics.tests}`,
      percent(metrics.gainRate),
      trial.unknown?.includes('settledRegressionRate') ? '–' : String(settled),
    ];
    return [
      nameOf(trial),
      OUTCOMES[outcome],
      stop ?? '',
      String(metrics.rounds ?? '–'),
      ...scores,
      metrics.plan?.edgeF1.toFixed(2) ?? '–',
    ];
  });
  const { resolved, errors, unfinished } = summary;
  const apart = [errors > 0 && counted(errors, 'error'), unfinished > 0 && `${unfinished} unfinished`].filter(
    (part) => part !== false,
  );
  const interval = summary.resolveInterval ? ` (95%: ${summary.resolveInterval.map(percent).join(' to ')})` : '';
  const total = `Resolve rate ${paint.bold(percent(summary.resolveRate))}${interval}: ${resolved} of ${counted(trials.length - errors - unfinished, 'scored trial')}`;
  const usage = usageLine(summary.usage);
  return [
    ...table([heading.map(paint.dim), ...rows]),
    '',
    apart.length > 0 ? `${total}. In no rate: ${apart.join(', ')}.` : `${total}.`,
    ...(usage ? [`Model: ${usage}.`] : []),
  ];
}

function rewardLines({ trials, summary: { rewards } }: RunResult): string[] {
  if (!rewards) return [];
  const each = Object.entries(rewards)
    .sort(([a], [b]) => Number(b === 'reward') - Number(a === 'reward'))
    .map(([key, value]) => `${oneLine(key)} ${Number(value.toFixed(3))}`);
  return [`${trials.length === 1 ? 'Rewards' : 'Mean rewards'}: ${listed(each, MOST_REWARDS)}.`];
}

/** LoopsBench's own figure, and each trial that it judges otherwise. */
function upstreamLines({ trials, summary: { upstream: total } }: RunResult): string[] {
  if (!total || total.trials === 0) return [];
  const verdictOf = ({ resolved, reason }: UpstreamResult): string =>
    `${resolved === null ? 'no verdict' : resolved ? 'resolved' : 'unresolved'} (${oneLine(reason, 200)})`;
  const headline =
    trials.length === 1
      ? `By LoopsBench's rule: ${verdictOf(trials[0]!.upstream!)}.`
      : `By LoopsBench's rule, which counts an error as unresolved: accuracy ${percent(total.accuracy)}, ${total.resolved} of ${counted(total.trials, 'trial')}.`;
  const differences = trials.flatMap(({ upstream, ...trial }) =>
    upstream?.difference
      ? `${paint.yellow('!')} ${nameOf(trial)}: ${upstream.resolved ? 'unresolved' : 'resolved'} by Pawl's rule (${oneLine(upstream.difference, 200)}); by LoopsBench's, ${verdictOf(upstream)}`
      : [],
  );
  return [headline, ...differences];
}

function regressionLines(trials: TrialResult[], place: Place): string[] {
  const rank = ({ transient, fixedAt }: RegressionResult): number => 2 * Number(transient) + Number(fixedAt !== null);
  const all = trials
    .flatMap((trial) => trial.regressions.map((regression) => ({ trial, regression })))
    .sort((a, b) => rank(a.regression) - rank(b.regression));
  if (all.length === 0) return [];
  const lines = all.slice(0, MOST_REGRESSIONS).flatMap(({ trial, regression }) => {
    const { brokeAt, fixedAt, round, transient, log, firstBad, workingOn } = regression;
    const { files } = firstBad ?? regression;
    const skipped = firstBad ? ` (snapshot ${firstBad.snapshot}, by bisection)` : '';
    const doing = workingOn.length > 0 ? `, while working on ${listed(workingOn)}` : '';
    const fate = fixedAt === null ? paint.red('never repaired') : `repaired at ${fixedAt}`;
    return [
      `  ${paint.red('✗')} ${trials.length > 1 ? `${nameOf(trial)}: ` : ''}${oneLine(testName(regression))}`,
      `    broke at checkpoint ${brokeAt} (${trial.forkedFrom && round === 0 ? 'in the original' : `round ${round}`}), ${fate}${transient ? paint.dim(', transient') : ''}`,
      ...(files?.length ? [`    by a change to ${listed(files)}${skipped}${doing}`] : []),
      ...(log ? [paint.dim(`    ${place(log)}`)] : []),
    ];
  });
  const more =
    all.length > MOST_REGRESSIONS ? [paint.dim(`  and ${all.length - MOST_REGRESSIONS} more, in result.json`)] : [];
  return [paint.bold(counted(all.length, 'regression')), ...lines, ...more];
}

function protectedLines(trial: TrialResult): string[] {
  const paths = [...new Set(trial.protectedChanges.map(({ path }) => path))];
  return paths.length > 0
    ? [`${paint.yellow('!')} ${nameOf(trial)}: changes to protected paths had no effect: ${listed(paths)}`]
    : [];
}

function errorLines(trial: TrialResult): string[] {
  return trial.error === null
    ? []
    : [`${paint.red('✗')} ${nameOf(trial)}: ${printable(trial.error).replaceAll('\n', '\n    ')}`];
}

function nameOf({ task, attempt }: TrialResult): string {
  return oneLine(trialName(task, attempt));
}
