import type { Procedure } from '../../activities/procedure.js';
import { judging } from './events.js';
import type { JudgeOptions } from './plan.js';
import { judgeResult, type JudgeResult } from './result.js';
import { judgeScored } from '../../formats/prd/events.js';

/** Scores a project against PRD criteria. */
export const judge: Procedure<JudgeOptions, JudgeResult> = {
  name: 'judge',
  header: { judging },
  events: [judgeScored],
  plan: async (options) => (await import('./plan.js')).planJudging(options),
  open: async (context, signal) => new (await import('./steps.js')).JudgeSteps(context, signal),
  progress(event, record) {
    if (event.type !== 'judge-scored' || !record.header.judging) return null;
    const { criteria, repeat } = record.header.judging;
    const outcome = event.score === null ? 'unjudged' : `scored ${event.score}`;
    const done = record.notesOf('judge-scored').length;
    return `${done}/${criteria.length * repeat}  ${outcome}  ${criteria[event.criterion]?.metric}`;
  },
  result: judgeResult,
  keep({ store }, { criteria }) {
    const lines = criteria.map(({ metric, score, explanation }) => JSON.stringify({ metric, score, explanation }));
    return store.files.write('report.jsonl', `${lines.join('\n')}\n`);
  },
};
