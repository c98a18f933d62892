import { InputError } from '../../engine/errors.js';
import { readHistoryOptions } from '../../engine/options/history-options.js';
import { startProcedure } from '../../engine/procedure/start.js';
import { mine, readMiningReport } from '../../engine/procedures.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT, Stopped } from '../exit.js';
import { followProcedure, type ProcedureFlags } from '../procedure/follow.js';
import { printJson, warn } from '../terminal/print.js';
import { miningLines } from './text.js';

export async function start(repository: string, flags: ProcedureFlags & { out: string }): Promise<void> {
  const options = { ...(await readHistoryOptions({ ...flags })), repository, out: flags.out };
  await finish(await startProcedure(mine, options, warn), flags);
}

export async function finish(run: RunFolder, flags: ProcedureFlags): Promise<void> {
  const { task, finished } = (await followProcedure(mine, run, flags)).result;
  if (!finished) throw new Stopped('mining was cancelled, so no task was written.', EXIT.infrastructure);
  const report = readMiningReport(task);
  for (const warning of report.warnings) warn(`Warning: ${warning}`);
  if (flags.json) printJson({ ...report, task });
  else console.log(miningLines(report, task).join('\n'));
}

export function show(run: RunFolder, record: TrialRecord): void {
  const { task } = mine.result(record);
  throw new InputError(`${run.path}: \`pawl mine\` wrote it, so it has no score. Run the task in ${task}.`);
}
