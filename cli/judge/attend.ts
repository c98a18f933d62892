import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { playProcedure, type ProcedureOptions } from '../procedure.js';

export async function attend(run: RunFolder, options: ProcedureOptions): Promise<void> {
  await show(run, await playProcedure(run, options, () => null), options);
}

export async function show(run: RunFolder, record: TrialRecord, options: ProcedureOptions): Promise<void> {}
