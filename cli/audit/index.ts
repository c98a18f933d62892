import { writeFile } from 'node:fs/promises';
import { InputError } from '../../engine/errors.js';
import { readHistoryOptions } from '../../engine/options/history-options.js';
import { shortPath } from '../../engine/paths.js';
import { startProcedure } from '../../engine/procedure/start.js';
import { acceptFileText, audit, auditMarkdown } from '../../engine/procedures.js';
import { leaveReport } from '../../engine/report/write.js';
import type { AuditResult } from '../../procedures/audit/result.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT } from '../exit.js';
import { followProcedure, type ProcedureFlags } from '../procedure/follow.js';
import { note, printJson, warn } from '../terminal/print.js';
import { colours } from '../terminal/text.js';
import { auditLines } from './text.js';

export interface AuditFlags extends ProcedureFlags {
  markdown?: string;
  writeAccept?: string;
}

export async function start(repository: string, flags: AuditFlags): Promise<void> {
  const options = { ...(await readHistoryOptions({ ...flags })), repository, writeAccept: flags.writeAccept };
  await finish(await startProcedure(audit, options, warn), flags);
}

export async function finish(run: RunFolder, flags: AuditFlags): Promise<void> {
  const { record, result } = await followProcedure(audit, run, flags);
  if (flags.markdown) await write('--markdown', flags.markdown, auditMarkdown(result));
  if (flags.writeAccept) await write('--write-accept', flags.writeAccept, acceptFileText(result, record));
  print(run, result, flags);
  note(`The audit is in ${shortPath(run.path)}`);
  await leaveReport(run.path);
}

export function show(run: RunFolder, record: TrialRecord, flags: ProcedureFlags): void {
  print(run, audit.result(record), flags);
}

function print(run: RunFolder, result: AuditResult, { json }: ProcedureFlags): void {
  if (json) printJson(result);
  else console.log(auditLines(result, shortPath(run.path), colours(process.stdout)).join('\n'));
  process.exitCode = !result.finished ? EXIT.infrastructure : result.metrics.open > 0 ? EXIT.gateFailed : EXIT.ok;
}

function write(flag: string, path: string, text: string): Promise<void> {
  return writeFile(path, text).catch((error: Error) => {
    throw new InputError(`${flag}: ${error.message}. Name a file that can be written; the tests will not run again.`);
  });
}
