import type { Procedure } from '../../activities/procedure.js';
import { judgeEvents, judging } from './events.js';
import { judgeResult, type JudgeResult } from './result.js';

/** Scores a project against PRD criteria. */
export const judge: Procedure<never, JudgeResult> = {
  name: 'judge',
  header: { judging },
  events: judgeEvents,
  open: async (context, signal) => new (await import('./project-judge.js')).ProjectJudge(context, signal),
  result: judgeResult,
};
