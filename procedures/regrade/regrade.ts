import { splitter, underlay } from '../../store/tree.js';
import type { EventBody, EventOf, TraceEvent } from '../../traces/events.js';
import { testBaselines } from '../../activities/baselines/index.js';
import { Grader } from '../../activities/grading/grader.js';
import { runSetup } from '../../activities/trial/setup.js';
import type { TrialContext } from '../../activities/trial/context.js';

const TRIES = 3;

/** Writes a trial's trace from that of an earlier one: all that the agent did, with every verdict made afresh. */
export class Regrade {
  private grader: Grader | undefined;
  /** Written together, since each write waits for the disk. */
  private pending: EventBody[] = [];
  /** A snapshot is known by its sequence number, which moves when old verdicts are left out. */
  private readonly snapshots = new Map<number, number>();

  constructor(
    private readonly context: TrialContext,
    /** Whether the tester has the sandbox and the image that `setup` ran in. */
    private readonly sameEnvironment: boolean,
    private readonly signal: AbortSignal,
  ) {}

  /** `events` are those of a trial that has ended, but its first. */
  async replay(events: readonly TraceEvent[]): Promise<void> {
    const ending = events.at(-1) as EventOf<'ended'>;
    for (const event of events.slice(0, -1)) await this.carry(event);
    await this.flush();
    const { standing } = this.context.record;
    if (ending.stop !== 'error' && standing.rounds > 0) {
      const endState = await this.grading((grader) => grader.endState(this.signal));
      this.add({ ...endState, ...(await testBaselines(this.context, (work) => work(this.signal))) });
    }
    this.add(ending);
    await this.flush();
  }

  private async carry(event: TraceEvent): Promise<void> {
    switch (event.type) {
      case 'prepared':
        return this.add(await this.startingLayer(event));
      case 'snapshot':
        this.snapshots.set(event.seq, this.nextSeq);
        return this.add(event);
      case 'unchanged':
        return this.add({ ...event, snapshot: this.snapshots.get(event.snapshot)! });
      case 'checkpoint':
        for (const graded of await this.gradeAgain(event)) this.add(graded, event.at);
        return;
      case 'end-state':
      case 'judge-scored':
        return;
      case 'grader-calls':
        // A PRD task's were for the old scores. Any other's were for feedback, which stands.
        return this.context.task.prd ? undefined : this.add(event);
      default:
        return this.add(event);
    }
  }

  private async gradeAgain({ checkpoint, parent, snapshot }: EventOf<'checkpoint'>): Promise<EventBody[]> {
    await this.flush();
    // The grader compares with the line's head, so any other parent would get wrong verdicts.
    if (parent !== (this.context.record.line.head?.number ?? null))
      throw new Error(`checkpoint ${checkpoint} does not follow the checkpoint before it, so it cannot be regraded`);
    const order = { checkpoint, parent, snapshot: this.snapshots.get(snapshot)! };
    return (await this.grading((grader) => grader.checkpoint(order, this.signal))).events;
  }

  /** What `setup` installs, such as a virtual environment, may work only in its own image and at its own path. */
  private async startingLayer(prepared: EventOf<'prepared'>): Promise<EventOf<'prepared'>> {
    const { context, signal } = this;
    if (!context.task.setup || (this.sameEnvironment && context.provider.isolates)) return prepared;
    const { trees } = context.store;
    const split = splitter(context.isIgnored);
    const fresh = await runSetup(context, context.tester, signal);
    const workspace = underlay(split(await trees.load(prepared.workspace)).rest, split(fresh.workspace).matched);
    return { ...prepared, workspace: await trees.save(workspace), home: await trees.save(fresh.home) };
  }

  private async grading<Result>(work: (grader: Grader) => Promise<Result>): Promise<Result> {
    for (let tried = 1; ; tried++) {
      try {
        const result = await work((this.grader ??= await Grader.open(this.context, this.signal)));
        // A test that was cut off has not failed.
        this.signal.throwIfAborted();
        return result;
      } catch (error) {
        if (this.signal.aborted || tried === TRIES) throw error;
      }
    }
  }

  private get nextSeq(): number {
    return this.context.record.standing.seq + this.pending.length;
  }

  /** An event that has a time keeps it. */
  private add(event: EventBody, at?: string): void {
    const stamp = { seq: this.nextSeq, ...(at && { at }) };
    this.pending.push({ ...event, ...stamp });
  }

  private async flush(): Promise<void> {
    const { deps, address, record } = this.context;
    const written = await deps.run.trace(address).append(record.standing.seq, this.pending);
    if (!written) throw new Error('another process writes to this trace');
    this.pending = [];
  }
}
