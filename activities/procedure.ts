import type { Store } from '../store/store.js';
import type { Task } from '../tasks/task.js';
import type { AddedHeader, EventBody, TraceEvent } from '../traces/events.js';
import type { TraceExtension } from '../traces/extension.js';
import type { TrialRecord } from '../traces/record.js';
import type { TrialContext } from './trial/context.js';
import type { RunFolder } from '../traces/run-folder.js';

/**
 * A way to fill a trace without an agent's rounds, as an audit does from commits. The engine gives it a run folder,
 * retries, the cost limit and `resume`. It decides from its trace alone, so it can be opened again at any point.
 */
export interface Procedure<Options = never, Result = unknown> extends TraceExtension {
  name: string;
  /** Checks what its user asked for, and writes nothing. */
  plan?(options: Options): Promise<ProcedurePlan>;
  /** Makes its live state on a worker. The signal aborts when the trial leaves that worker. */
  open(context: TrialContext, signal: AbortSignal): Promise<ProcedureSteps>;
  /** Derived from the trace alone. */
  result(record: TrialRecord): Result;
  /** For a trace that was stopped: its record, with what it had found out and not yet recorded. */
  soFar?(run: RunFolder, record: TrialRecord): Promise<TrialRecord>;
  /** Writes the files that a user gets, once it has ended. The engine writes `result.json`. */
  keep?(run: RunFolder, result: Result): Promise<void>;
  /** A line that tells a user of an event, or `null`. */
  progress?(event: TraceEvent, record: TrialRecord): string | null;
}

/** What the engine needs to make a procedure's run folder. */
export interface ProcedurePlan {
  /** Its files are stored, and its folder is never written to. */
  task: Task;
  /** How many steps run at a time. */
  lanes: number;
  /** The procedure's own fields of the trace's first event. It may put what they name in the run's store. */
  header(store: Store): Promise<AddedHeader>;
  /** Whether the run folder goes to Pawl's cache, as it is of no interest to its user. */
  isScratch?: boolean;
  /** Set if it runs a downloaded package's code, which no sandbox may run that isolates nothing. */
  mustIsolate?: boolean;
  /** In place of the one that its user chose. */
  sandbox?: string;
  /** Set if the header says all, so that no Temporal server need start. */
  hasNoSteps?: boolean;
}

/** A step is plain JSON, since it passes through the workflow. */
export interface ProcedureSteps<Step = unknown> {
  /** The steps that can run now, side by side. It gives none once the trace is complete. */
  next(): Step[] | Promise<Step[]>;
  /** Gives the step's events, which the workflow appends together. */
  run(step: Step): Promise<EventBody[]>;
  close?(): Promise<void>;
}
