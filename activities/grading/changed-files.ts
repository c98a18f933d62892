import { changes } from '../../store/tree.js';
import type { TrialContext } from '../trial/context.js';

const MAX_CHANGED_FILES = 200;

export async function changedFilesBetween(
  { store: { trees } }: TrialContext,
  before: string,
  after: string,
): Promise<string[]> {
  const changed = changes(await trees.load(before), await trees.load(after));
  return [...changed].slice(0, MAX_CHANGED_FILES).map(({ path }) => path);
}
