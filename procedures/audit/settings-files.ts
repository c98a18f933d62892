import { relative } from 'node:path';
import { isWithin } from '../../store/paths.js';
import type { Repository } from '../../tasks/history/repository.js';
import type { AuditResult } from './result.js';

/** Whoever writes the code can write the settings too, so a result says whether they differ between its two ends. */
export function settingsFilesOf(
  repository: Repository,
  files: readonly string[],
  [baseline, tip]: readonly [string, string],
): Promise<AuditResult['settingsFiles']> {
  const describe = async (file: string): Promise<AuditResult['settingsFiles'][number]> => {
    if (!isWithin(file, repository.path)) return { path: file, changed: false };
    const path = relative(repository.path, file);
    const edits = await repository.lines(['--literal-pathspecs', 'diff-tree', '-r', baseline, tip, '--', path]);
    return { path, changed: edits.length > 0 };
  };
  return Promise.all(files.map(describe));
}
