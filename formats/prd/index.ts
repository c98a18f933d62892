import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskFormat } from '../../activities/format.js';
import { judgeScored } from './events.js';
import { prdResult } from './result.js';
import { PLAN, PRD } from './task/layout.js';
import { POINTS } from './task/points.js';

/** PRDBench's format: requirements in prose, and criteria that a judge scores. */
export const prd: TaskFormat = {
  name: 'prd',
  mainFiles: [],
  // Half a task counts, so that its author is told what it lacks.
  recognises: ({ path }) => [PRD, PLAN].some((file) => existsSync(join(path, file))),
  read: async (folder) => (await import('./task/task.js')).readPrdTask(folder),
  isJudged: true,
  showsTests: true,
  testNames: POINTS,
  events: [judgeScored],
  settings: async (task, request) => (await import('./settings.js')).prdSettings(task, request),
  open: async (context) => (await import('./trial/hooks.js')).prdHooks(context),
  result(record) {
    const prd = prdResult(record);
    return prd ? { prd } : {};
  },
};
