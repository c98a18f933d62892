import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { ProcedureFlags } from './follow.js';

/** What `pawl resume`, `cancel` and `score` do with a procedure's folder. */
interface ProcedureCommand {
  /** Runs what is left of it, and prints its result. */
  finish(run: RunFolder, flags: ProcedureFlags): Promise<void>;
  /** Prints its result, and writes nothing. */
  show(run: RunFolder, record: TrialRecord, flags: ProcedureFlags): Promise<void> | void;
}

const COMMANDS: Record<string, () => Promise<ProcedureCommand>> = {
  audit: () => import('../audit/index.js'),
  carve: () => import('../carve/index.js'),
  check: () => import('../check/index.js'),
  judge: () => import('../judge/index.js'),
  mine: () => import('../mine/index.js'),
  tune: () => import('../tune/index.js'),
};

export function commandOf({ procedure }: TrialRecord): Promise<ProcedureCommand> {
  const load = COMMANDS[procedure?.name ?? ''];
  if (!load) throw new Error(`this Pawl has no procedure named ${procedure?.name}. Upgrade it.`);
  return load();
}
