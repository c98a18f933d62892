import { testBaselines } from '../../activities/baselines/index.js';
import { Grader } from '../../activities/grading/grader.js';
import type { ProcedureSteps } from '../../activities/procedure.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { permanentFailure } from '../../activities/trial/failures.js';
import { checkDisk } from '../../activities/trial/outages.js';
import { runSetup } from '../../activities/trial/setup.js';
import { splitter, underlay } from '../../store/tree.js';
import { bodyOf, type EventBody, type EventOf, type TraceEvent } from '../../traces/events.js';
import { outcomeOf } from '../../traces/results/trial-result.js';
import type { Trace } from '../../traces/trace.js';
import { readOldTrial, removeOldTrial, type OldTrial } from './old-trial.js';

/** This many events fit one of Temporal's payloads. */
const EVENTS_PER_STEP = 100;

/**
 * Writes a trial's trace from that of an earlier one: all that the agent did, with every verdict made afresh.
 * A step is the position of the next old event to carry over.
 */
export class RegradeSteps implements ProcedureSteps<number> {
  private grader: Grader | undefined;
  /** The old events that have a counterpart in the new trace. */
  private readonly events: TraceEvent[];
  /** The new sequence number of each event that has been carried over, by its old one. */
  private readonly carried = new Map<number, number>();
  private readonly newTrace: Trace;

  private constructor(
    private readonly context: TrialContext,
    private readonly old: OldTrial,
    private readonly signal: AbortSignal,
  ) {
    // A judged task's own calls were for the old scores. Any other's were for feedback, which stands.
    const { events = [], isJudged } = context.format;
    const scores = events.map(({ shape }) => shape.type.value);
    const dropped = ['end-state', ...scores, ...(isJudged ? ['grader-calls'] : [])];
    this.events = old.events.filter(({ type }) => !dropped.includes(type));
    // An event keeps its time, so the new trace itself says how far the regrade has come.
    const run = context.deps.run.reopened();
    run.listener = (_, { type, at, seq }) => {
      const due = this.events[this.carried.size];
      if (due?.type === type && due.at === at) this.carried.set(due.seq, seq);
    };
    this.newTrace = run.trace(context.address);
  }

  static async open(context: TrialContext, signal: AbortSignal): Promise<RegradeSteps> {
    return new RegradeSteps(context, await readOldTrial(context.deps.run, context.address), signal);
  }

  async next(): Promise<number[]> {
    await this.newTrace.read();
    return [Math.min(this.carried.size, this.events.length - 1)];
  }

  async run(position: number): Promise<EventBody[]> {
    try {
      await this.newTrace.read();
      const events = await this.eventsFrom(position);
      // A test that was cut off, or that met a full disk, has not failed.
      this.signal.throwIfAborted();
      checkDisk(this.context.deps.run.path);
      return events;
    } catch (error) {
      if (!this.signal.aborted) (error as Error).message = `it could not be regraded: ${(error as Error).message}`;
      throw error;
    }
  }

  async close(): Promise<void> {
    const { record, deps, address, task } = this.context;
    if (record.standing.stop === null) return;
    await removeOldTrial(deps.run, address);
    const [now, was, { attempt }] = [outcomeOf(record), this.old.outcome, record.header];
    const name = attempt === 1 ? task.id : `${task.id} #${attempt}`;
    deps.onProgress(`${name}  ${now === was ? `still ${was}` : `${now}, and was ${was}`}`);
  }

  private async eventsFrom(position: number): Promise<EventBody[]> {
    const event = this.events[position]!;
    if (event.type === 'prepared') return [withOldTime({ ...event, ...(await this.startingLayer(event)) })];
    if (event.type === 'checkpoint') return (await this.gradeAgain(event)).map((body) => ({ ...body, at: event.at }));
    if (event.type === 'unchanged') return [withOldTime({ ...event, snapshot: this.carried.get(event.snapshot)! })];
    if (event.type === 'ended' && position === this.events.length - 1)
      return [...(await this.endState(event)), withOldTime(event)];

    // The rest are copied. An error that was tried again begins a step, which then holds its `retried` too.
    const batch = this.events.slice(position, position + EVENTS_PER_STEP);
    const end = batch.findIndex(
      ({ type }, nth) => nth > 0 && ['prepared', 'checkpoint', 'unchanged', 'ended'].includes(type),
    );
    return (end < 0 ? batch : batch.slice(0, end)).map(withOldTime);
  }

  private async gradeAgain({ checkpoint, parent, snapshot }: EventOf<'checkpoint'>): Promise<EventBody[]> {
    // The grader compares with the line's head, so any other parent would get wrong verdicts.
    if (parent !== (this.context.record.line.head?.number ?? null))
      throw permanentFailure(
        `checkpoint ${checkpoint} does not follow the checkpoint before it, so it cannot be regraded`,
      );
    const order = { checkpoint, parent, snapshot: this.carried.get(snapshot)! };
    return (await (await this.openGrader()).checkpoint(order, this.signal)).events;
  }

  private async endState({ stop }: EventOf<'ended'>): Promise<EventBody[]> {
    const { context, signal } = this;
    if (stop === 'error' || context.record.standing.rounds === 0) return [];
    const endState = await (await this.openGrader()).endState(signal);
    return [{ ...endState, ...(await testBaselines(context, (work) => work(signal))) }];
  }

  /** What `setup` installs, such as a virtual environment, may work only in its own image and at its own path. */
  private async startingLayer(prepared: EventOf<'prepared'>): Promise<EventOf<'prepared'>> {
    const { context, signal } = this;
    if (!context.task.setup || (this.old.sameEnvironment && context.provider.isolates)) return prepared;
    const { trees } = context.store;
    const split = splitter(context.isIgnored);
    const fresh = await runSetup(context, context.tester, signal);
    const workspace = underlay(split(await trees.load(prepared.workspace)).rest, split(fresh.workspace).matched);
    return { ...prepared, workspace: await trees.save(workspace), home: await trees.save(fresh.home) };
  }

  private async openGrader(): Promise<Grader> {
    return (this.grader ??= await Grader.open(this.context, this.signal));
  }
}

/** An old event with its time, and without its sequence number. */
function withOldTime(event: TraceEvent): EventBody {
  const time = { at: event.at };
  return { ...bodyOf(event), ...time };
}
