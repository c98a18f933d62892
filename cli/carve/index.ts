import { InputError } from '../../engine/errors.js';
import { readCarveOptions } from '../../engine/options/history-options.js';
import { startProcedure } from '../../engine/procedure/start.js';
import { carve, readCarvingReport } from '../../engine/procedures.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT, Stopped } from '../exit.js';
import { followProcedure, type ProcedureFlags } from '../procedure/follow.js';
import { printJson, warn } from '../terminal/print.js';
import { carvingLines } from './text.js';

export async function start(source: string, flags: ProcedureFlags & { out: string }): Promise<void> {
  const options = { ...(await readCarveOptions({ ...flags })), source, out: flags.out };
  await finish(await startProcedure(carve, options, warn), flags);
}

export async function finish(run: RunFolder, flags: ProcedureFlags): Promise<void> {
  const { task, finished } = (await followProcedure(carve, run, flags)).result;
  if (!finished) throw new Stopped('carving was cancelled, so no task was written.', EXIT.infrastructure);
  const report = readCarvingReport(task);
  for (const warning of report.warnings) warn(`Warning: ${warning}`);
  if (flags.json) printJson({ ...report, task });
  else console.log(carvingLines(report, task).join('\n'));
}

export function show(run: RunFolder, record: TrialRecord): void {
  const { task } = carve.result(record);
  throw new InputError(`${run.path}: \`pawl carve\` wrote it, so it has no score. Run the task in ${task}.`);
}
