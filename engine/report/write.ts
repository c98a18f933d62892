import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { NamedRun } from '../../report/data/reporter.js';
import { html } from '../../report/html.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { RunResult } from '../../traces/results/run-result.js';
import { namedFolders } from '../folders/named-folders.js';
import { shortPath } from '../paths.js';
import { note, warn } from '../../cli/terminal/print.js';
import { namedRun, reporterOf } from './open.js';
import { runFolders } from '../folders/run-folders.js';

export const REPORT_FILE = 'report.html';

export async function writeReport(paths: string[], file: string): Promise<void> {
  const runs = [];
  for (const [name, path] of await namedFolders(paths)) runs.push(await namedRun(name, runFolders.existing(path)));
  await writePage(runs, file);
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

interface Leaving {
  /** The run's, if it has just been derived. That reads every trace, so it is not done again. */
  result?: RunResult;
  onWritten?: (text: string) => void;
  onFailure?: (text: string) => void;
}

/** For the end of a command. Its result stands even if no page can be made of it. */
export async function leaveReport(
  folder: string,
  { result, onWritten = note, onFailure = warn }: Leaving = {},
): Promise<void> {
  const file = join(folder, REPORT_FILE);
  const writing = result
    ? writePage([{ name: basename(folder), run: withResult(runFolders.existing(folder), result), kind: 'run' }], file)
    : writeReport([folder], file);
  await writing.then(
    () => onWritten(`Report: ${shortPath(file)}`),
    (error: Error) => onFailure(`No report could be written: ${error.message}`),
  );
}

function withResult(run: RunFolder, result: RunResult): RunFolder {
  const score = run.score.bind(run);
  run.score = (onTrial) => (onTrial ? score(onTrial) : Promise.resolve(result));
  return run;
}
