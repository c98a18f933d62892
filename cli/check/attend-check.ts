import { InputError } from '../../dags/input-error.js';
import type { FaultKind } from '../../procedures/check/soundness.js';
import { FORMAT } from '../../traces/events.js';
import { EXIT } from '../exit.js';
import { untilInterrupted } from '../interrupt.js';
import type { RunOptions } from '../../engine/options/run-options.js';
import { shortPath } from '../../engine/paths.js';
import { lockPath } from '../../engine/run/locks.js';
import { BUILT_IN } from '../../engine/run/parts.js';
import { selectTasks } from '../../engine/run/select-tasks.js';
import { printJson, warn } from '../terminal/print.js';
import { colours, oneLine, printable } from '../terminal/text.js';
import { checkTask } from '../../procedures/check/check-task.js';

const DEFAULT_TRIES = 3;

/** Checks tasks in front of a user: prints each one's faults, and sets the exit code. */
export async function attendCheck(paths: string[], options: RunOptions, json: boolean): Promise<void> {
  const { tasks, unreadable } = await selectTasks(paths, options, warn);
  const { green, red, bold } = colours(process.stdout);
  const say = (line: string): void => void (json || console.log(line));
  const faults: { task: string; unit: string; kind: FaultKind; message: string }[] = [];
  const errors = unreadable.map(({ id, error }) => ({ task: id, error }));

  const interrupted = await untilInterrupted(warn, async (signal) => {
    for (const task of tasks) {
      try {
        const found = await checkTask(task, {
          options,
          tries: options.repeat ?? DEFAULT_TRIES,
          parts: BUILT_IN,
          signal,
          onProgress: warn,
        });
        faults.push(...found.map((fault) => ({ task: task.id, ...fault })));
        if (found.length === 0)
          say(`${green('✓')} ${oneLine(task.id)} is sound. Its lock is ${shortPath(lockPath(task))}`);
        for (const { unit, kind, message } of found)
          say(`${red('✗')} ${oneLine(`${task.id} › ${unit}`)}  ${bold(kind)}: ${printable(message)}`);
      } catch (error) {
        if (signal.aborted) return true;
        if (tasks.length === 1 && error instanceof InputError) throw error;
        errors.push({ task: task.id, error: (error as Error).message });
        warn(`${task.id} could not be checked: ${(error as Error).message}`);
      }
    }
    return false;
  });
  if (json) printJson({ format: FORMAT, faults, errors });
  if (interrupted) process.exitCode = EXIT.interrupted;
  else if (errors.length > 0) process.exitCode = EXIT.infrastructure;
  else if (faults.length > 0) process.exitCode = EXIT.gateFailed;
}
