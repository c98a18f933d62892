import { SETTINGS, wholeNumber } from '../../engine/options/run-options.js';
import { settingsInFlags } from '../../engine/options/settings.js';
import { shortPath } from '../../engine/paths.js';
import { startProcedure } from '../../engine/procedure/start.js';
import { judge } from '../../engine/procedures.js';
import { leaveReport } from '../../engine/report/write.js';
import type { JudgeResult } from '../../procedures/judge/result.js';
import { text } from '../../tasks/yaml-schema.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT } from '../exit.js';
import { followProcedure, type ProcedureFlags } from '../procedure/follow.js';
import { note, printJson, warn } from '../terminal/print.js';
import { colours } from '../terminal/text.js';
import { judgeLines } from './text.js';

const { model, prices, maxRunCost, testTimeout, concurrency, mount, env, out } = SETTINGS;
const { sandbox, image, platform, cpus, memory, processes } = SETTINGS;

const FLAGS = {
  ...{ model, prices, maxRunCost, testTimeout, concurrency, mount, env, out },
  ...{ sandbox, image, platform, cpus, memory, processes },
  criteria: text,
  labels: text,
  setup: text,
  repeat: wholeNumber(1, 100),
};

export async function start(project: string, flags: { criteria: string; json?: boolean }): Promise<void> {
  const options = { project, criteria: flags.criteria, ...settingsInFlags(FLAGS, flags) };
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
