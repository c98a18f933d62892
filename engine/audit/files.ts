import { writeFile } from 'node:fs/promises';
import { InputError } from '../../dags/input-error.js';
import { openEntries, withEntries } from '../../procedures/audit/accept-file.js';
import { auditMarkdown } from '../../procedures/audit/markdown.js';
import type { AuditResult } from '../../procedures/audit/result.js';
import type { Acceptance } from '../../procedures/history/events.js';
import { readIfThere } from './settings.js';

export { summarise } from '../../procedures/audit/summary.js';

export interface ResultFiles {
  markdown?: string;
  writeAccept?: string;
}

/** Writes the files that a user asked for. `accepted` is what was accepted already. */
export async function writeResultFiles(
  result: AuditResult,
  accepted: Acceptance[],
  { markdown, writeAccept }: ResultFiles,
): Promise<void> {
  if (markdown) await write('--markdown', markdown, auditMarkdown(result));
  if (writeAccept && result.finished)
    await addToAcceptFile('--write-accept', writeAccept, [...accepted, ...openEntries(result)]);
}

export async function addToAcceptFile(flag: string, path: string, entries: Acceptance[]): Promise<void> {
  await write(flag, path, withEntries(path, (await readIfThere(path)) ?? '', entries));
}

function write(flag: string, path: string, text: string): Promise<void> {
  return writeFile(path, text).catch((error: Error) => {
    throw new InputError(`${flag}: ${error.message}. Name a file that can be written; the tests will not run again.`);
  });
}
