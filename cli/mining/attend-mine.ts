import { resolve } from 'node:path';
import { requireFree } from '../../tasks/mining/out-folder.js';
import { attend } from '../history/attend.js';
import { readHistoryOptions } from '../history/options.js';
import { startHistoryRun } from '../history/start.js';
import type { Flags } from '../options/run-options.js';

export type MineFlags = Flags & { out: string; model?: string; json?: boolean };

export async function attendMine(repository: string, { out, ...flags }: MineFlags): Promise<void> {
  const task = resolve(out);
  requireFree(task);
  const { model = null } = await readHistoryOptions(flags);
  await attend(await startHistoryRun(repository, flags, { kind: 'mine', out: task, model }), flags);
}
