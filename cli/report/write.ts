import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { html } from '../../report/html.js';
import { RunFolder } from '../../traces/run-folder.js';
import { namedFolders } from '../named-folders.js';
import { shortPath } from '../paths.js';
import { note, warn } from '../terminal/print.js';
import { namedRun, reporterOf } from './open.js';

export const REPORT_FILE = 'report.html';

/** The file appears whole, or not at all. */
export async function writeReport(paths: string[], file: string): Promise<void> {
  const runs = [];
  for (const [name, path] of await namedFolders(paths)) runs.push(await namedRun(name, RunFolder.existing(path)));
  const draft = `${file}.${process.pid}.tmp`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await pipeline(html(reporterOf(runs).all()), createWriteStream(draft));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}

/** For the end of a command. Its result stands even if no page can be made of it. */
export async function leaveReport(
  folder: string,
  { onWritten, onFailure } = { onWritten: note, onFailure: warn },
): Promise<void> {
  const file = join(folder, REPORT_FILE);
  await writeReport([folder], file).then(
    () => onWritten(`Report: ${shortPath(file)}`),
    (error: Error) => onFailure(`No report could be written: ${error.message}`),
  );
}
