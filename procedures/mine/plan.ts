import { resolve } from 'node:path';
import type { ProcedurePlan } from '../../activities/procedure.js';
import { planHistory, type HistoryOptions } from '../history/plan.js';
import { requireFree } from '../../tasks/out-folder.js';

export interface MineOptions extends HistoryOptions {
  /** The task's folder, which must be new or empty. */
  out: string;
  /** Writes the requirements, in place of the commit messages. */
  model?: string;
}

export async function planMining(options: MineOptions): Promise<ProcedurePlan> {
  const out = resolve(options.out);
  requireFree(out);
  return {
    ...(await planHistory(options, () => ({ kind: 'mine', out, model: options.model ?? null }))),
    isScratch: true,
  };
}
