import { groupBy } from '../../dags/collections.js';
import { counted } from '../figures.js';
import { loopLabel } from '../results/trial-profile.js';
import { CONDITIONS, LOCK_FILES } from './conditions.js';
import type { LoadedRun } from './loaded-run.js';

const MOST_PAIRS_NAMED = 3;

/** The kinds of result that measure different things. */
export function mixWarnings(runs: readonly LoadedRun[]): string[] {
  const mix = (field: 'protocol' | 'mode', one: string, other: string, why: string): string[] => {
    const named = (kind: string): string =>
      runs.flatMap(({ name, summary }) => (summary[field] === kind ? [name] : [])).join(', ');
    return named(one) && named(other)
      ? [`This mixes ${one} results (${named(one)}) with ${other} ones (${named(other)}). ${why}`]
      : [];
  };
  return [
    ...mix(
      'protocol',
      'blind',
      'assisted',
      'An assisted run had help from the hidden tests, so do not rank them together.',
    ),
    ...mix(
      'mode',
      'live',
      'static',
      "A static run began each round from another agent's code, so do not rank them together.",
    ),
  ];
}

/** Each run's own warnings. Runs of the same tasks often have the same one, which is then given once. */
export function ownWarnings(runs: readonly LoadedRun[]): string[] {
  return [...new Set(runs.flatMap(({ summary }) => summary.warnings))].map((warning) => {
    const names = runs.filter(({ summary }) => summary.warnings.includes(warning)).map(({ name }) => name);
    return `${names.join(', ')}: ${warning}`;
  });
}

export function conditionWarnings(runs: readonly LoadedRun[], pairs: (readonly [LoadedRun, LoadedRun])[]): string[] {
  const unscored = runs
    .filter(({ summary }) => summary.errors + summary.unfinished > 0)
    .map(
      ({ name, summary }) =>
        `${name} has ${counted(summary.errors, 'error')} and ${counted(summary.unfinished, 'unfinished trial')}, which are in no rate.`,
    );
  const differing = pairs.flatMap(([a, b]) =>
    mismatches(a, b).map((what) => ({ what, pair: `${a.name} and ${b.name}` })),
  );
  // An experiment has hundreds of pairs, and a line for each would bury the other warnings.
  const unlike = [...groupBy(differing, ({ what }) => what)].flatMap(([what, named]) =>
    named.length > MOST_PAIRS_NAMED
      ? [`${named.length} pairs of runs, such as ${named[0].pair}, differ in ${what}.`]
      : named.map(({ pair }) => `${pair} differ in ${what}.`),
  );
  return [...unscored, ...unlike];
}

function mismatches(a: LoadedRun, b: LoadedRun): string[] {
  if (a.isolated !== b.isolated) return a.isolated ? isolatedMismatches(a, b) : isolatedMismatches(b, a);
  const shared = [...a.conditions.keys()].filter((task) => b.conditions.has(task));
  const unlike = unlikeConditions(shared.map((task) => [a.conditions.get(task), b.conditions.get(task)]));
  unlike.unshift(...unsharedTasks(a.conditions, b.conditions));
  const [one, other] = [a.summary.replayOf, b.summary.replayOf];
  if (one !== null && other !== null && one !== other) unlike.push('the run that they replay');
  return unlike;
}

/** Each unit is set beside the task that it was taken from. */
function isolatedMismatches(isolated: LoadedRun, continuous: LoadedRun): string[] {
  const pairs = isolated.trials
    .map(({ task, isolatedFrom = task }): Pair => [
      isolated.conditions.get(task),
      continuous.conditions.get(isolatedFrom),
    ])
    .filter(([, whole]) => whole);
  if (pairs.length === 0) return ['tasks (they share none, so there is no gap to measure)'];
  // A unit's header tells only of its own locks.
  const unlike = unlikeConditions(pairs).filter((what) => what !== LOCK_FILES);
  const [loopAlone, loopInLongRun] = [isolated, continuous].map(({ trials: [trial] }) => trial && loopLabel(trial));
  const confounds = [
    ...(isolated.modelKey === continuous.modelKey ? [] : ['their agent or model']),
    ...(loopAlone === loopInLongRun ? [] : ['their loop']),
  ];
  return [
    ...unsharedTasks(
      new Set(isolated.trials.map(({ task, isolatedFrom = task }) => isolatedFrom)),
      continuous.conditions,
    ),
    ...confounds.map((what) => `${what}, so the gap is not due to isolation alone`),
    ...unlike,
  ];
}

type Tasks = ReadonlySet<string> | ReadonlyMap<string, unknown>;

function unsharedTasks(a: Tasks, b: Tasks): string[] {
  const shared = [...a.keys()].filter((task) => b.has(task)).length;
  return shared < Math.max(a.size, b.size)
    ? [`tasks (they share ${shared}, of ${a.size} and ${b.size}; only those are paired)`]
    : [];
}

type Pair = [string[] | undefined, string[] | undefined];

function unlikeConditions(pairs: Pair[]): string[] {
  return Object.keys(CONDITIONS).filter((_, index) => pairs.some(([one, other]) => one?.[index] !== other?.[index]));
}
