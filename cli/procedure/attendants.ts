import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { ProcedureOptions } from '../../engine/procedure/procedure.js';

interface Attendant {
  /** Plays what is left of it, and then shows and keeps its result. */
  attend(run: RunFolder, options: ProcedureOptions): Promise<void>;
  /** Prints its result, and writes nothing. */
  show(run: RunFolder, record: TrialRecord, options: ProcedureOptions): Promise<void>;
}

/** For a run folder that `pawl run` did not write. */
export function attendantOf({ header }: TrialRecord): Promise<Attendant> {
  if (header.judging) return import('../judge/attend.js');
  return header.tuning ? import('../tune/attend.js') : import('../audit/attend.js');
}
