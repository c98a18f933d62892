import { counted } from '../figures.js';
import { isScored } from './run-means.js';
import type { TrialResult } from './trial-result.js';

const MOST_TASKS_NAMED = 3;
/** What a provider adds to a model's name, or a CLI accepts there, without meaning another model. */
const SAME_MODEL =
  /^.*\/|^(\w+\.)?anthropic\.|\[.*\]$|([-@](\d{8}|\d{4}-\d\d-\d\d|\d{3,4}|v\d:\d)|[-:]latest|:(free|nitro|floor))+$/g;
const FAMILIES = ['opus', 'sonnet', 'haiku'];

/** What a reader must know before taking a run's figures at face value. */
export function runWarnings(trials: readonly TrialResult[]): string[] {
  return [...modelWarnings(trials), ...passingAtStartWarnings(trials)];
}

function modelWarnings(trials: readonly TrialResult[]): string[] {
  const swapped = trials.filter(({ model, metrics }) => {
    const answered = Object.keys(metrics.usageByModel);
    return model !== null && answered.length > 0 && !answered.some((name) => isModel(name, model));
  });
  if (!swapped[0]) return [];
  const answered = new Set(swapped.flatMap(({ metrics }) => Object.keys(metrics.usageByModel)));
  const where = swapped.length < trials.length ? ` in ${counted(swapped.length, 'trial')}` : '';
  return [`--model is ${swapped[0].model}, but${where} the answers came from ${[...answered].join(', ')}.`];
}

function isModel(answered: string, asked: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(SAME_MODEL, '').replaceAll('.', '-');
  // Two dated snapshots of one model are different models.
  const date = (name: string): string | undefined => /\d{4}-?\d\d-?\d\d/.exec(name)?.[0].replaceAll('-', '');
  if (FAMILIES.includes(plain(asked))) return answered.includes(plain(asked));
  return plain(answered) === plain(asked) && (date(asked) ?? date(answered)) === (date(answered) ?? date(asked));
}

function passingAtStartWarnings(trials: readonly TrialResult[]): string[] {
  const byTask = new Map<string, string>();
  for (const { task, units, metrics } of trials.filter(isScored)) {
    const tested = Object.values(units).filter(({ state }) => state !== 'untested').length;
    const passing = metrics.passingAtStart?.units;
    if (passing) byTask.set(task, `${passing} of ${counted(tested, 'unit')} in ${task}`);
  }
  if (byTask.size === 0) return [];
  const named = [...byTask.values()].slice(0, MOST_TASKS_NAMED);
  if (byTask.size > named.length) named.push(`units of ${counted(byTask.size - named.length, 'other task')}`);
  return [`${named.join(', ')} already passed before the agent started. Only the gain rate leaves that out.`];
}
