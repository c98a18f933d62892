import type { Procedure } from '../../activities/procedure.js';
import { BAD_INPUT, InputError } from '../../dags/input-error.js';
import type { Halt } from '../../dags/stop-rules.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { becomeDriver } from '../folders/driver-lock.js';
import { runTrials } from '../run/finish-run.js';
import { BUILT_IN } from '../run/parts.js';

interface FinishOptions {
  /** Ends it where it stands. */
  cancel?: boolean;
  /** Suspends it. */
  signal?: AbortSignal;
  onProgress?: (text: string) => void;
}

/** A procedure that has not ended can be resumed. It stopped for a halt, for an error, or at the signal. */
export type ProcedureEnding<Result> =
  | { hasEnded: true; record: TrialRecord; result: Result }
  | { hasEnded: false; halt: Halt | null; error: string | null };

/** Runs the steps that a procedure has left, and writes its result to its folder. */
export async function finishProcedure<Result>(
  procedure: Procedure<never, Result>,
  run: RunFolder,
  { cancel, signal, onProgress: show = () => undefined }: FinishOptions = {},
): Promise<ProcedureEnding<Result>> {
  const lock = await becomeDriver(run.path);
  const onProgress = lock.showing(show);
  reportProgress(procedure, run, onProgress);
  const ending = await runTrials(run, BUILT_IN, lock, { signal, cancel, onProgress }).finally(() => lock.release());

  const record = (await run.procedure())!;
  const { error, standing } = record;
  if (error?.startsWith(BAD_INPUT)) throw new InputError(error.slice(BAD_INPUT.length));
  if (standing.stop !== 'finished' && standing.stop !== 'cancelled')
    return { hasEnded: false, halt: ending?.halt ?? null, error: error ?? ending?.faults[0] ?? null };
  const result = procedure.result((await procedure.soFar?.(run, record)) ?? record);
  await run.writeJson('result.json', result);
  await procedure.keep?.(run, result);
  return { hasEnded: true, record, result };
}

function reportProgress(procedure: Procedure, run: RunFolder, onProgress: (text: string) => void): void {
  const startedAt = Date.now();
  let heard = 0;
  // A trace is heard again each time that it is loaded.
  run.listener = (_, event, record) => {
    const isNew = event.seq > heard && Date.parse(event.at) >= startedAt;
    const line = isNew && procedure.progress?.(event, record);
    if (line) onProgress(line);
    heard = Math.max(heard, event.seq);
  };
}
