import type { Regression } from '../dags/obligations.js';
import { slugOf, type TaskSpec } from '../tasks/task.js';

const MOST_LISTED = 30;

const WHAT_NEXT = {
  round: 'So its changes and claims were undone. Do that work again, in a way that keeps these tests passing.',
  merge: 'So it was not merged. It is in your workspace: make these tests pass again, and claim it once more.',
};

export function undoneNotice({ units }: TaskSpec, regressions: readonly Regression[], of: 'round' | 'merge'): string {
  const slugs = new Map(units.map((unit) => [unit.id, unit.requirement === null ? 'other tests' : slugOf(unit)]));
  return [
    of === 'round' ? '## The last round was rolled back' : '## Your work came back',
    `${of === 'round' ? 'It' : 'The last try'} broke hidden tests that had passed:`,
    bullets(regressions.map(({ unit, test }) => `${slugs.get(unit)}: ${test}`)),
    WHAT_NEXT[of],
  ].join('\n\n');
}

export function conflictNotice(paths: readonly string[]): string {
  return [
    '## Your work came back',
    'It conflicts with work that was merged meanwhile. Your workspace holds both, and they disagree in:',
    bullets(paths),
    'Keep what each side meant, remove every conflict marker, and claim it once more. Where a file has no markers, one ' +
      'side removed it or it is binary, and you see the changed one, or yours.',
  ].join('\n\n');
}

export function refusalNotice(failures: string): string {
  return [
    '## Your work came back',
    'Joined with the merged work, it fails a check that you can run yourself.',
    failures,
    'The joined files are in your workspace. Mend them, and claim it once more.',
  ].join('\n\n');
}

function bullets(items: readonly string[]): string {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return [...items.slice(0, MOST_LISTED), ...more]
    .map((item) => `- ${item.replace(/\s+/g, ' ').slice(0, 300)}`)
    .join('\n');
}
