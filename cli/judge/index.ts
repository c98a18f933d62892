import { JUDGE_SETTINGS } from '../../engine/options/procedure-options.js';
import { settingsInFlags } from '../../engine/options/settings.js';
import { shortPath } from '../../engine/paths.js';
import { startProcedure } from '../../engine/procedure/start.js';
import { judge } from '../../engine/procedures.js';
import type { JudgeResult } from '../../procedures/judge/result.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT } from '../exit.js';
import { followProcedure, type ProcedureFlags } from '../procedure/follow.js';
import { leaveReport } from '../report/leave.js';
import { note, printJson, warn } from '../terminal/print.js';
import { colours } from '../terminal/text.js';
import { judgeLines } from './text.js';

export async function start(project: string, flags: { criteria: string; json?: boolean }): Promise<void> {
  const options = { project, criteria: flags.criteria, ...settingsInFlags(JUDGE_SETTINGS, flags) };
  await finish(await startProcedure(judge, options, warn), flags);
}

export async function finish(run: RunFolder, flags: ProcedureFlags): Promise<void> {
  const { result } = await followProcedure(judge, run, flags);
  print(result, flags);
  note(`The scores and their evidence are in ${shortPath(run.path)}`);
  await leaveReport(run.path);
}

export function show(_: RunFolder, record: TrialRecord, flags: ProcedureFlags): void {
  print(judge.result(record), flags);
}

function print(result: JudgeResult, { json }: ProcedureFlags): void {
  if (json) printJson(result);
  else console.log(judgeLines(result, colours(process.stdout)).join('\n'));
  if (!result.finished) process.exitCode = EXIT.infrastructure;
}
