import { writeResultFiles, type ResultFiles } from '../../engine/audit/files.js';
import { acceptedIn, auditDryRun, resultOfAudit, startAudit } from '../../engine/audit/start.js';
import { InputError } from '../../engine/errors.js';
import { shortPath } from '../../engine/paths.js';
import { audit } from '../../engine/procedures.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT, Stopped } from '../exit.js';
import { followProcedure, type ProcedureFlags } from '../procedure/follow.js';
import { leaveReport } from '../report/leave.js';
import { note, warn } from '../terminal/print.js';
import { printDryRun, printResult } from './text.js';

export interface AuditFlags extends ProcedureFlags, ResultFiles {
  dryRun?: boolean;
  acceptCommit?: string[];
}

export async function start(repository: string, flags: AuditFlags): Promise<void> {
  if (flags.dryRun) printDryRun(await auditDryRun(repository, { ...flags }, warn), flags);
  else await finish(await startAudit(repository, { ...flags }, warn), flags);
}

export async function finish(run: RunFolder, flags: AuditFlags): Promise<void> {
  const ending = await followProcedure(audit, run, flags).catch((error: Error) => showStopped(run, flags, error));
  if (!ending) return;
  await writeResultFiles(ending.result, acceptedIn(ending.record), flags);
  printResult(ending.result, run.path, flags);
  note(`The audit is in ${shortPath(run.path)}`);
  await leaveReport(run.path);
}

export async function show(run: RunFolder, record: TrialRecord, flags: ProcedureFlags): Promise<void> {
  printResult(await resultOfAudit(run, record), run.path, flags);
}

/** Reports the commits that were tested before the audit stopped. With none, there is only the error. */
async function showStopped(run: RunFolder, flags: AuditFlags, error: Error): Promise<null> {
  const record = error instanceof InputError ? null : await run.procedure();
  const result = record && (await resultOfAudit(run, record));
  if (!result?.metrics.obligations) throw error;
  await writeResultFiles(result, [], flags);
  printResult({ ...result, error: error.message }, run.path, flags);
  warn(`pawl: ${error.message}`);
  process.exitCode = error instanceof Stopped ? error.exitCode : EXIT.infrastructure;
  return null;
}
