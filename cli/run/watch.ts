import { InputError } from '../../engine/errors.js';
import { oneLine } from '../../engine/text.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT } from '../exit.js';
import { hasRunFile, readRunFile } from '../../engine/folders/run-file.js';
import { untilInterrupted } from '../interrupt.js';
import { resumeLine } from '../../engine/paths.js';
import { commandOf } from '../procedure/commands.js';
import { leaveReport } from '../report/leave.js';
import { LiveView } from '../terminal/live.js';
import { note } from '../terminal/print.js';
import { printResult } from '../terminal/summary.js';
import { finishRun, type Finish, type FinishOptions } from '../../engine/run/finish-run.js';
import { BUILT_IN } from '../../engine/run/parts.js';

export type WatchOptions = Pick<FinishOptions, 'concurrency' | 'cancel' | 'detach' | 'metrics'> & { json?: boolean };

/** Finishes a run while showing its progress, then prints its result and sets the exit code. */
export async function watchRun(run: RunFolder, { json, ...options }: WatchOptions): Promise<void> {
  const procedure = await run.procedure();
  if (procedure) return (await commandOf(procedure)).finish(run, { json, ...options });
  // An imported run has no such file, and nothing to run.
  const file = hasRunFile(run) ? await readRunFile(run) : null;
  const resume = resumeLine(run.path);
  const finish = await withLiveView(resume, (live) => finishRun(run, BUILT_IN, { ...options, ...live }));
  printResult(run, finish.result, json);
  await leaveReport(run.path, finish.result);
  const advice = file && closingNote(finish, resume, options.detach);
  if (advice) note(advice);
  process.exitCode = exitCodeOf(finish, file?.failUnder ?? null, options.detach);
}

/** Gives `work` the callbacks that draw its progress, and a signal that Ctrl-C aborts. */
export async function withLiveView<Result>(
  resume: string,
  work: (live: FinishOptions) => Promise<Result>,
): Promise<Result> {
  const view = new LiveView();
  const onProgress = (text: string): void => view.say(oneLine(text, 200));
  try {
    return await untilInterrupted(onProgress, (signal) =>
      work({ signal, onProgress, onEvent: view.onEvent, onStart: view.start, onEnd: view.stop }),
    );
  } catch (error) {
    view.stop();
    if (!(error instanceof InputError)) (error as Error).message += `\nNothing is lost. Carry on with: ${resume}`;
    throw error;
  }
}

/** What the user is to do next; `null` if nothing. */
export function closingNote(
  { result, halt, open, interrupted }: Finish,
  resume: string,
  detach = false,
): string | null {
  if (detach && open) return `The fleet goes on. Watch it with \`pawl status\`, and get its result with: ${resume}`;
  if (interrupted) return `Interrupted. Carry on with: ${resume}`;
  if (halt === 'run-cost') return `Paused at --max-run-cost. Carry on with: ${resume} --max-run-cost MORE`;
  if (halt === 'disk-full')
    return `The disk is full, so the run is paused. Make room, and carry on with: ${resume}\nIf no amount of room is enough, the code under test is at fault: resume with PAWL_SCORE_FULL_DISK=1.`;
  if (halt === 'max-wait')
    return `The provider was not back within --max-wait, so the run is paused. Once it is, carry on with: ${resume}`;
  // A trial whose control failed is an error too, but another try would not mend it.
  const canRetry = result.trials.some(({ stop }) => stop === 'error');
  return canRetry ? `Once the cause is mended, try the errors again with: ${resume}` : null;
}

export function exitCodeOf(
  { result: { summary }, halt, open, interrupted }: Finish,
  failUnder: number | null,
  detach = false,
): number {
  if (detach && open) return EXIT.ok;
  if (interrupted) return EXIT.interrupted;
  if (halt === 'run-cost' && summary.errors === 0) return EXIT.gateFailed;
  if (summary.errors > 0 || open) return EXIT.infrastructure;
  if (failUnder === null || (summary.resolveRate ?? 0) >= failUnder) return EXIT.ok;
  note(`The resolve rate, ${summary.resolveRate}, is below --fail-under ${failUnder}.`);
  return EXIT.gateFailed;
}
