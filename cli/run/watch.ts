import { InputError } from '../../dags/input-error.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT } from '../exit.js';
import { hasRunFile, readRunFile } from '../../engine/folders/run-file.js';
import { untilInterrupted } from '../interrupt.js';
import { resumeLine } from '../../engine/paths.js';
import { commandOf } from '../procedure/commands.js';
import { leaveReport } from '../../engine/report/write.js';
import { LiveView } from '../terminal/live.js';
import { note } from '../terminal/print.js';
import { printResult } from '../terminal/summary.js';
import { oneLine } from '../terminal/text.js';
import { finishRun, type Finish, type FinishOptions } from '../../engine/run/finish-run.js';
import { BUILT_IN } from '../../engine/run/parts.js';

type PlayOptions = Pick<FinishOptions, 'concurrency' | 'cancel' | 'detach' | 'metrics'>;
export type AttendOptions = PlayOptions & { json?: boolean };

export interface Ending extends Finish {
  /** Whether Ctrl-C was pressed, and whether that left a trial open. */
  stopped: boolean;
  interrupted: boolean;
}

/** Finishes a run in front of a user: shows its progress, minds Ctrl-C, prints its result and sets the exit code. */
export async function attendRun(run: RunFolder, { json, ...options }: AttendOptions): Promise<void> {
  const procedure = await run.procedure();
  if (procedure) return (await commandOf(procedure)).finish(run, { json, ...options });
  // An imported run has no such file, and nothing to play.
  const file = hasRunFile(run) ? await readRunFile(run) : null;
  const resume = resumeLine(run.path);
  const ending = await watchRun(run, resume, options);
  printResult(run, ending.result, json);
  await leaveReport(run.path, { result: ending.result });
  const advice = file && closingNote(ending, resume, options.detach);
  if (advice) note(advice);
  if (!(options.detach && ending.open)) process.exitCode = exitCodeOf(ending, file?.failUnder ?? null);
}

export async function watchRun(run: RunFolder, resume: string, options: PlayOptions): Promise<Ending> {
  const view = new LiveView();
  const say = (text: string): void => view.say(oneLine(text, 200));
  run.listener = view.hear;
  return untilInterrupted(say, async (signal) => {
    try {
      const { result, halt, open } = await finishRun(run, BUILT_IN, {
        ...options,
        signal,
        onStart: view.start,
        onProgress: say,
        onEnd: view.stop,
      });
      return { result, halt, open, interrupted: signal.aborted && open, stopped: signal.aborted };
    } catch (error) {
      view.stop();
      if (!(error instanceof InputError)) (error as Error).message += `\nNothing is lost. Carry on with: ${resume}`;
      throw error;
    }
  });
}

/** What the user is to do next; `null` if nothing. */
export function closingNote(
  { result, halt, open, interrupted }: Ending,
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

export function exitCodeOf({ result: { summary }, halt, open, interrupted }: Ending, failUnder: number | null): number {
  if (interrupted) return EXIT.interrupted;
  if (halt === 'run-cost' && summary.errors === 0) return EXIT.gateFailed;
  if (summary.errors > 0 || open) return EXIT.infrastructure;
  if (failUnder === null || (summary.resolveRate ?? 0) >= failUnder) return EXIT.ok;
  note(`The resolve rate, ${summary.resolveRate}, is below --fail-under ${failUnder}.`);
  return EXIT.gateFailed;
}
