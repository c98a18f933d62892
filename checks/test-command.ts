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
import type { Reading } from './readers/reader.js';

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
    for (const path of await this.reportFiles()) await removeInside(workspace, path);

    const env = { ...READER_ENV, PAWL_UNIT: unit, PAWL_REPORT: `${this.sandbox.places.exchange}/${REPORT_NAME}` };
    const captured = await this.capture(command, env);
    const run = describeRun(command, captured, this.task.testTimeoutMs);
    const failures: string[] = [];
    const reading = await this.read(captured, (test, details) => failures.push(`[failed] ${test}\n${details}\n`));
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

  private async read({ exitCode, cutOff }: Captured, onFailure: OnFailure): Promise<Reading | null> {
    const { results } = this.task;
    if (results === 'exit-code') {
      return { tests: new Map([[EXIT_CODE_TEST, exitCode === 0 && !cutOff ? 'passed' : 'failed']]), gaps: [] };
    }
    const { workspace, tmp, home } = this.sandbox.places;
    const roots = [workspace, tmp, home];
    if (results === 'auto' || results === 'junit') {
      const reports = await this.reports();
      if (reports.length > 0 || results === 'junit') return readJUnit(reports, roots, onFailure);
    }
    const output = (): AsyncGenerator<Buffer> =>
      bytesOf(this.outputFile, cutOff === 'output' ? FLOOD_READ_BYTES : Infinity);
    const own = results === 'auto' && this.readers.length > 0 ? readWithOwn(this.readers, await text(output())) : null;
    return own ?? readOutput(results, output(), roots);
  }

  private async reports(): Promise<{ name: string; content: AsyncIterable<Buffer> }[]> {
    const { workspace, exchange } = placesIn(this.folder);
    const files = (await this.reportFiles()).map((name) => ({ name, path: join(workspace, name) }));
    if (fileInside(exchange, REPORT_NAME)?.size) files.push({ name: '', path: join(exchange, REPORT_NAME) });
    return files.map(({ name, path }) => ({ name, content: bytesOf(path, OUTPUT_LIMIT_MIB * 2 ** 20) }));
  }

  private async reportFiles(): Promise<string[]> {
    const { reports } = this.task;
    return reports.length > 0 ? findInside(placesIn(this.folder).workspace, globTest(reports)) : [];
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
