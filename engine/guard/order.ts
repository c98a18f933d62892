import { join } from 'node:path';
import type { Version, WorkTree } from '../../procedures/guard/work-tree.js';
import type { GateOptions } from '../audit/settings.js';

/** What a guard is asked to check. */
export interface Check {
  workTree: WorkTree;
  /** The baseline first. */
  versions: readonly Version[];
  options: GateOptions;
  scope: 'work-tree' | 'staged';
}

export interface Following {
  signal: AbortSignal;
  onProgress: (text: string) => void;
}

export function runFolderOf({ folder }: WorkTree): string {
  return join(folder, 'run');
}
