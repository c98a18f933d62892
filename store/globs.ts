import ignore from 'ignore';
import type { PathTest } from './tree.js';

/** Tests paths as a `.gitignore` with these lines would. */
export function globTest(globs: readonly string[]): PathTest {
  if (globs.length === 0) return () => false;
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(globs);
  return (path, isFolder) => rules.ignores(isFolder ? `${path}/` : path);
}
