import { setFlagsFromString } from 'node:v8';
import { InputError } from '../../engine/errors.js';
import { oneLine } from '../../engine/text.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { closingNote, exitCodeOf } from './ending.js';
import { hasRunFile, readRunFile } from '../../engine/folders/run-file.js';
import { untilInterrupted } from '../interrupt.js';
import { resumeLine } from '../../engine/paths.js';
import { isRegrade } from '../../engine/regrade/regrade-file.js';
import { commandOf } from '../procedure/commands.js';
import { leaveReport } from '../report/leave.js';
import { LiveView } from '../terminal/live.js';
import { note } from '../terminal/print.js';
import { printResult } from '../terminal/summary.js';
import { finishRun, type FinishOptions } from '../../engine/run/finish-run.js';
import { BUILT_IN } from '../../engine/run/parts.js';

export type WatchOptions = Pick<FinishOptions, 'concurrency' | 'cancel' | 'detach' | 'metrics'> & { json?: boolean };

/** Finishes a run while showing its progress, then prints its result and sets the exit code. */
export async function watchRun(run: RunFolder, { json, ...options }: WatchOptions): Promise<void> {
  const procedure = await run.procedure();
  if (procedure) return (await commandOf(procedure)).finish(run, { json, ...options });
  if (isRegrade(run)) return (await import('../regrade/index.js')).finish(run, { json, ...options });
  // An imported run has no such file, and nothing to run.
  const file = hasRunFile(run) ? await readRunFile(run) : null;
  const resume = resumeLine(run.path);
  optimizeOnlyHotCode();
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

/** A run has much code that is only warm, and optimizing all of it costs a tenth of a short run. Later Nodes lack this flag. */
function optimizeOnlyHotCode(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');
}
