import type { Procedure } from '../../activities/procedure.js';
import { resumeLine } from '../../engine/paths.js';
import { finishProcedure, type ProcedureEnding } from '../../engine/procedure/finish.js';
import { oneLine } from '../../engine/text.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT, Stopped } from '../exit.js';
import { untilInterrupted } from '../interrupt.js';
import { note } from '../terminal/print.js';

export interface ProcedureFlags {
  json?: boolean;
  cancel?: boolean;
}

/** Finishes a procedure while showing its progress. It throws, with the way to go on, unless the procedure ends. */
export function followProcedure<Result>(
  procedure: Procedure<never, Result>,
  run: RunFolder,
  { cancel }: ProcedureFlags,
): Promise<{ record: TrialRecord; result: Result }> {
  const onProgress = (text: string): void => note(oneLine(text, 200));
  return untilInterrupted(onProgress, async (signal) => {
    const ending = await finishProcedure(procedure, run, { cancel, signal, onProgress });
    if (ending.hasEnded) return ending;
    throw whyUnfinished(run, ending, signal);
  });
}

/** Says why a procedure stopped, and how to go on. */
export function whyUnfinished(
  run: RunFolder,
  { halt, error }: ProcedureEnding<never> & { hasEnded: false },
  signal: AbortSignal,
): Error {
  const resume = `Nothing is lost. Carry on with: ${resumeLine(run.path)}`;
  if (signal.aborted) return new Stopped(`interrupted.\n${resume}`, EXIT.interrupted);
  if (halt === 'run-cost')
    return new Stopped(`paused at --max-run-cost.\n${resume} --max-run-cost MORE`, EXIT.gateFailed);
  if (halt === 'max-wait') return new Error(`paused, since the provider has been down for too long.\n${resume}`);
  return new Error(`${error ?? 'the disk is full.'}\n${resume}`);
}
