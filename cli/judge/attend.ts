import type { TraceEvent } from '../../traces/events.js';
import { judgeResult, type JudgeResult } from '../../procedures/judge/result.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT } from '../exit.js';
import { shortPath } from '../../engine/paths.js';
import { playProcedure, type ProcedureOptions } from '../../engine/procedure/procedure.js';
import { leaveReport } from '../../engine/report/write.js';
import { note, printJson } from '../terminal/print.js';
import { colours } from '../terminal/text.js';
import { judgeLines } from './judge-text.js';

export async function attend(run: RunFolder, options: ProcedureOptions): Promise<void> {
  const result = judgeResult(await playProcedure(run, options, progressOf));
  await run.writeJson('result.json', result);
  const lines = result.criteria.map(({ metric, score, explanation }) => JSON.stringify({ metric, score, explanation }));
  await run.store.files.write('report.jsonl', `${lines.join('\n')}\n`);
  print(result, options);
  note(`The scores and their evidence are in ${shortPath(run.path)}`);
  await leaveReport(run.path);
}

export function show(_: RunFolder, record: TrialRecord, options: ProcedureOptions): Promise<void> {
  return Promise.resolve(print(judgeResult(record), options));
}

function print(result: JudgeResult, { json }: ProcedureOptions): void {
  if (json) printJson(result);
  else console.log(judgeLines(result, colours(process.stdout)).join('\n'));
  if (!result.finished) process.exitCode = EXIT.infrastructure;
}

function progressOf(event: TraceEvent, record: TrialRecord): string | null {
  if (event.type !== 'judge-scored') return null;
  const { criteria, repeat } = record.header.judging!;
  const outcome = event.score === null ? 'unjudged' : `scored ${event.score}`;
  return `${record.notesOf('judge-scored').length}/${criteria.length * repeat}  ${outcome}  ${criteria[event.criterion]!.metric}`;
}
