import { finishCheck, startCheck } from '../../engine/check/check-task.js';
import { InputError } from '../../engine/errors.js';
import { readRunOptions, type Flags } from '../../engine/options/run-options.js';
import { shortPath } from '../../engine/paths.js';
import { check } from '../../engine/procedures.js';
import { selectTasks } from '../../engine/run/select-tasks.js';
import { counted, oneLine, printable } from '../../engine/text.js';
import type { CheckResult } from '../../procedures/check/index.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT, Stopped } from '../exit.js';
import { untilInterrupted } from '../interrupt.js';
import { whyUnfinished, type ProcedureFlags } from '../procedure/follow.js';
import { printJson, warn } from '../terminal/print.js';
import { colours } from '../terminal/text.js';

const DEFAULT_TRIES = 3;

/** Checks tasks one after another, each in a run folder of its own. */
export async function start(paths: string[], flags: Flags & { json?: boolean; strict?: boolean }): Promise<void> {
  const options = await readRunOptions(flags);
  const { tasks, unreadable } = await selectTasks(paths, options, warn);
  const report = new CheckReport(flags);
  for (const { id, error } of unreadable) report.errors.push({ task: id, error });

  await untilInterrupted(warn, async (signal) => {
    for (const [index, task] of tasks.entries()) {
      try {
        const maxRunCost = options.maxRunCost && Math.max(0, options.maxRunCost - report.spent);
        const run = await startCheck(
          task,
          { ...options, maxRunCost },
          { tries: options.repeat ?? DEFAULT_TRIES, strict: flags.strict },
          warn,
        );
        await report.follow(task.id, run, signal);
      } catch (error) {
        if (tasks.length === 1 && error instanceof InputError) throw error;
        report.addError(task.id, (error as Error).message);
      }
      if (!report.stopped) continue;
      if (index + 1 < tasks.length) warn(`That finishes ${task.id}. The tasks after it need another \`pawl check\`.`);
      return;
    }
  });
  report.end();
}

export async function finish(run: RunFolder, flags: ProcedureFlags): Promise<void> {
  const { id } = (await run.procedure())!.header.task;
  const report = new CheckReport(flags);
  await untilInterrupted(warn, (signal) => report.follow(id, run, signal));
  report.end();
}

export function show(_: RunFolder, record: TrialRecord, flags: ProcedureFlags): void {
  const report = new CheckReport(flags);
  report.add(check.result(record));
  report.end();
}

/** Prints each task's faults and warnings as they come, and sets the exit code at the end. */
class CheckReport {
  readonly errors: { task: string; error: string }[] = [];
  spent = 0;
  /** Why a check was left to be resumed. */
  stopped: Error | undefined;
  private readonly faults: (CheckResult['faults'][number] & { task: string })[] = [];
  private readonly warnings: (CheckResult['warnings'][number] & { task: string })[] = [];
  private hasFailedStrict = false;

  constructor(private readonly flags: ProcedureFlags) {}

  async follow(task: string, run: RunFolder, signal: AbortSignal): Promise<void> {
    const ending = await finishCheck(run, { cancel: this.flags.cancel, signal, onProgress: warn });
    if (ending.hasEnded) {
      this.spent += ending.record.standing.graderCost;
      return this.add(ending.result);
    }
    this.stopped = whyUnfinished(run, ending, signal);
    if (signal.aborted) warn(this.stopped.message);
    else this.addError(task, this.stopped.message);
  }

  add({ task, finished, faults, warnings, strict, unchecked, lock }: CheckResult): void {
    const { green, red, yellow, bold } = colours(process.stdout);
    const say = (line: string): void => void (this.flags.json || console.log(line));
    if (unchecked > 0) warn(`${task}: not checked, since only a model can judge them: ${unchecked} of its criteria.`);
    for (const { unit, kind, message } of faults) {
      this.faults.push({ task, unit, kind, message });
      say(`${red('✗')} ${oneLine(`${task} › ${unit}`)}  ${bold(kind)}: ${printable(message)}`);
    }
    for (const warning of warnings) {
      this.warnings.push({ task, ...warning });
      const subject = warning.unit === null ? task : `${task} › ${warning.unit}`;
      say(`${yellow('!')} ${oneLine(subject)}  ${bold(warning.kind)}: ${printable(warning.message)}`);
    }
    const failsStrict = strict && warnings.length > 0;
    this.hasFailedStrict ||= failsStrict;
    if (!finished) return this.addError(task, 'its check did not finish.');
    if (faults.length > 0) return;
    const but = warnings.length > 0 ? `, but has ${counted(warnings.length, 'warning')}` : '';
    say(`${failsStrict ? red('✗') : green('✓')} ${oneLine(task)} is sound${but}. Its lock is ${shortPath(lock.path)}`);
  }

  addError(task: string, error: string): void {
    this.errors.push({ task, error });
    warn(`${task} could not be checked: ${error}`);
  }

  end(): void {
    const { faults, warnings, errors, stopped } = this;
    if (this.flags.json) printJson({ format: 1, faults, warnings, errors });
    if (stopped instanceof Stopped) process.exitCode = stopped.exitCode;
    else if (errors.length > 0) process.exitCode = EXIT.infrastructure;
    else if (faults.length > 0 || this.hasFailedStrict) process.exitCode = EXIT.gateFailed;
  }
}
