import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import prettyMs from 'pretty-ms';
import { capture, OUTPUT_LIMIT_MIB, type Captured } from '../sandbox/capture.js';
import { makePlaces, placesIn, type Sandbox } from '../sandbox/sandbox.js';
import { fileInside, findInside, removeInside } from '../store/confined.js';
import { remove, withAccess } from '../store/disk.js';
import { globTest } from '../store/globs.js';
import { fromText } from '../store/names.js';
import type { TaskSpec } from '../tasks/task.js';
import { readWithOwn, type TestReader } from './own-reader.js';
import { READER_ENV, readJUnit, readOutput } from './readers/index.js';
import type { OnFailure } from './readers/junit.js';
import { withoutMarks } from './readers/marks.js';
import type { Reading } from './readers/reader.js';
import { askForReports, runnerReport, RUNNERS_FOLDER } from './runners/index.js';
import { reportGlobs } from './runners/maven.js';

export const REPORT_NAME = 'report.xml';
const MAX_LOGGED_FAILURES = 200;
const EXIT_CODE_TEST = 'exits 0';
/** Of a flood, only the start is read. */
const FLOOD_READ_BYTES = 4 * 2 ** 20;

export interface CommandRun {
  /** `null` if no test was recognised. */
  reading: Reading | null;
  exitCode: number;
  /** Why Pawl ended it, if it did. */
  cutOff: string | null;
  log: string;
}

/** Runs a task's build and test commands in a sandbox, and reads what they report. */
export class TestCommands {
  private readonly outputFile: string;

  constructor(
    private readonly task: TaskSpec,
    private readonly sandbox: Sandbox,
    private readonly folder: string,
    private readonly signal: AbortSignal,
    private readonly env: Readonly<Record<string, string>> = {},
    private readonly readers: readonly TestReader[] = [],
  ) {
    this.outputFile = join(folder, 'output');
  }

  async build(command: string): Promise<CommandRun> {
    return { ...describeRun(command, await this.capture(command, {}), this.task.testTimeoutMs), reading: null };
  }

  async test(command: string, unit: string): Promise<CommandRun> {
    const { workspace, exchange } = makePlaces(this.folder);
    // A report that the agent or an earlier unit left is not this command's.
    await remove(join(exchange, REPORT_NAME));
    await remove(join(exchange, RUNNERS_FOLDER));
    const globs = reportGlobs(command, this.task);
    for (const path of await this.reportFiles(globs)) await removeInside(workspace, path);

    const env = { ...READER_ENV, PAWL_UNIT: unit, PAWL_REPORT: `${this.sandbox.places.exchange}/${REPORT_NAME}` };
    const asking = askForReports(command, this.task, { onHost: exchange, inSandbox: this.sandbox.places.exchange });
    const captured = await this.capture(asking, env);
    const run = describeRun(command, { ...captured, excerpt: withoutMarks(captured.excerpt) }, this.task.testTimeoutMs);
    const failures: string[] = [];
    const reading = await this.read(captured, globs, (test, details) =>
      failures.push(`[failed] ${test}\n${details}\n`),
    );
    return { ...run, log: run.log + failures.slice(0, MAX_LOGGED_FAILURES).join(''), reading };
  }

  private capture(command: string, env: Record<string, string>): Promise<Captured> {
    const { sandbox, task, signal, outputFile } = this;
    return capture(sandbox, command, {
      env: { ...env, ...this.env },
      timeoutMs: task.testTimeoutMs,
      signal,
      file: outputFile,
    });
  }

  private async read({ exitCode, cutOff }: Captured, globs: string[], onFailure: OnFailure): Promise<Reading | null> {
    const { results } = this.task;
    if (results === 'exit-code') {
      return { tests: new Map([[EXIT_CODE_TEST, exitCode === 0 && !cutOff ? 'passed' : 'failed']]), gaps: [] };
    }
    const { workspace, tmp, home } = this.sandbox.places;
    const roots = [workspace, tmp, home];
    const reports = results === 'auto' || results === 'junit' ? await this.reports(globs) : [];
    const hasOwnReport = reports.some(({ name }) => name === '' || this.task.reports.length > 0);
    if (hasOwnReport || results === 'junit') return readJUnit(reports, roots, onFailure);

    const output = (): AsyncGenerator<Buffer> =>
      bytesOf(this.outputFile, cutOff === 'output' ? FLOOD_READ_BYTES : Infinity);
    const hasOwnReaders = results === 'auto' && this.readers.length > 0;
    const own = hasOwnReaders ? readWithOwn(this.readers, withoutMarks(await text(output()))) : null;
    if (own) return own;
    // Reports that the task did not name come after its readers, whose names a lock may hold.
    if (reports.length > 0) return readJUnit(reports, roots, onFailure);
    return readOutput(results, output(), roots, (id) => runnerReport(placesIn(this.folder).exchange, id));
  }

  private async reports(globs: string[]): Promise<{ name: string; content: AsyncIterable<Buffer> }[]> {
    const { workspace, exchange } = placesIn(this.folder);
    const files = (await this.reportFiles(globs)).map((name) => ({ name, path: join(workspace, name) }));
    if (fileInside(exchange, REPORT_NAME)?.size) files.push({ name: '', path: join(exchange, REPORT_NAME) });
    return files.map(({ name, path }) => ({ name, content: bytesOf(path, OUTPUT_LIMIT_MIB * 2 ** 20) }));
  }

  private async reportFiles(globs: string[]): Promise<string[]> {
    return globs.length > 0 ? findInside(placesIn(this.folder).workspace, globTest(globs)) : [];
  }
}

/** How a command ended, and its log. */
export function describeRun(
  command: string,
  { exitCode, cutOff, excerpt }: Captured,
  timeoutMs: number,
): Omit<CommandRun, 'reading'> {
  const reasons = {
    time: `timed out after ${prettyMs(timeoutMs)}`,
    output: `printed more than ${OUTPUT_LIMIT_MIB} MiB`,
  };
  const reason = cutOff && reasons[cutOff];
  return { exitCode, cutOff: reason, log: `$ ${command}\n${excerpt}\n[${reason ?? `exit code ${exitCode}`}]\n` };
}

/** The file is opened only when it is read, since there may be thousands. */
async function* bytesOf(path: string, limit: number): AsyncGenerator<Buffer> {
  const file = await withAccess(fromText(path), statSync(path), 0o400, () => open(path));
  yield* file.createReadStream({ end: limit });
}
