import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../../dags/input-error.js';
import type { NamedRun } from '../../report/data/reporter.js';
import { html } from '../../report/html.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { RunResult } from '../../traces/results/run-result.js';
import { namedFolders } from '../folders/named-folders.js';
import { namedRun, reporterOf } from './open.js';

const REPORT_FILE = 'report.html';

/** Writes one page for the runs in these folders, and gives its path. */
export async function writeReport(paths: string[], out: string | undefined): Promise<string> {
  const file = out ?? join(paths.length === 1 ? paths[0]! : '.', REPORT_FILE);
  await writePage(await openRuns(paths), file).catch((error: NodeJS.ErrnoException) => {
    const isOfTheFile =
      error.path !== undefined && (resolve(error.path).startsWith(resolve(file)) || error.syscall === 'mkdir');
    throw isOfTheFile
      ? new InputError(`${file}: it cannot be written (${error.code}). Name another file with --out.`)
      : error;
  });
  return file;
}

/**
 * Writes the page into a folder whose work has ended, and gives its path. The result stands without a page, so a failure
 * is only a message. Deriving a result reads every trace, so a caller that has it passes it in.
 */
export async function saveReport(
  folder: string,
  result: RunResult | undefined,
  onMessage: (text: string) => void,
): Promise<string | null> {
  const file = join(folder, REPORT_FILE);
  try {
    const runs = await openRuns([folder]);
    if (result && runs[0]) useResult(runs[0].run, result);
    await writePage(runs, file);
    return file;
  } catch (error) {
    onMessage(`No report could be written: ${(error as Error).message}`);
    return null;
  }
}

async function openRuns(paths: string[]): Promise<NamedRun[]> {
  const runs = [];
  for (const [name, path] of await namedFolders(paths)) runs.push(await namedRun(name, path));
  return runs;
}

/** The file appears whole, or not at all. */
async function writePage(runs: NamedRun[], file: string): Promise<void> {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await pipeline(html(reporterOf(runs).all()), createWriteStream(draft));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}

function useResult(run: RunFolder, result: RunResult): void {
  const score = run.score.bind(run);
  run.score = (onTrial) => (onTrial ? score(onTrial) : Promise.resolve(result));
}
