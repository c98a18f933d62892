import { resolve } from 'node:path';
import { requireFree } from '../../procedures/mine/out-folder.js';
import { attend } from '../audit/attend.js';
import { readHistoryOptions } from '../../procedures/history/options.js';
import { startHistoryRun } from '../../procedures/history/start.js';
import type { Flags } from '../../engine/options/run-options.js';

export type MineFlags = Flags & { out: string; model?: string; json?: boolean };

export async function attendMine(repository: string, { out, ...flags }: MineFlags): Promise<void> {
  const task = resolve(out);
  requireFree(task);
  const { model = null } = await readHistoryOptions(flags);
  await attend(await startHistoryRun(repository, flags, { kind: 'mine', out: task, model }), flags);
}
