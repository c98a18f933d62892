import type { Procedure } from '../../activities/procedure.js';
import { history, jobOf } from '../history/events.js';
import type { MineOptions } from './plan.js';

/** Makes a task from a git history. Its result names the task's folder. */
export const mine: Procedure<MineOptions, { task: string; finished: boolean }> = {
  name: 'mine',
  header: { history },
  plan: async (options) => (await import('./plan.js')).planMining(options),
  open: async (context, signal) => (await import('./steps.js')).openMining(context, signal),
  result: (record) => ({ task: jobOf(record, 'mine').out, finished: record.standing.stop === 'finished' }),
};

export { readMiningReport, REPORT_FILE as MINING_REPORT_FILE } from './report.js';
