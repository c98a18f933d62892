import { writeFile } from 'node:fs/promises';
import { InputError } from '../../dags/input-error.js';
import { auditResult } from '../../procedures/audit/result.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT } from '../exit.js';
import { shortPath } from '../../engine/paths.js';
import { leaveReport } from '../../engine/report/write.js';
import { note, printJson } from '../terminal/print.js';
import { colours } from '../terminal/text.js';
import { acceptFileText } from '../../procedures/audit/accept-file.js';
import { auditLines, auditMarkdown } from './text.js';

export interface AuditOutputs {
  json?: boolean;
  markdown?: string;
  writeAccept?: string;
  /** Write the result to the audit's folder too. */
  keep?: boolean;
}

/** Prints an audit's result, writes the files that were asked for, and sets the exit code. */
export async function showAudit(
  run: RunFolder,
  record: TrialRecord,
  { json, markdown, writeAccept, keep }: AuditOutputs,
): Promise<void> {
  const { job } = record.header.history!;
  if (job.kind !== 'audit')
    throw new InputError(`${run.path}: \`pawl mine\` wrote it, so it has no score. Run the task in ${job.out}.`);
  const result = auditResult(record);
  if (keep) {
    await run.writeJson('result.json', result);
    await run.store.files.write('audit.md', auditMarkdown(result));
  }
  if (markdown) await write('--markdown', markdown, auditMarkdown(result));
  if (writeAccept) await write('--write-accept', writeAccept, acceptFileText(result, job.accepted));
  if (json) printJson(result);
  else console.log(auditLines(result, shortPath(run.path), colours(process.stdout)).join('\n'));
  if (keep) note(`The audit is in ${shortPath(run.path)}`);
  if (keep) await leaveReport(run.path);
  process.exitCode = !result.finished ? EXIT.infrastructure : result.metrics.open > 0 ? EXIT.gateFailed : EXIT.ok;
}

function write(flag: string, path: string, text: string): Promise<void> {
  return writeFile(path, text).catch((error: Error) => {
    throw new InputError(`${flag}: ${error.message}. Name a file that can be written; the tests will not run again.`);
  });
}
