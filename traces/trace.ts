import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { InputError } from '../dags/input-error.js';
import { eventCheck, type EventBody, type EventCheck, type TraceEvent } from './events.js';
import type { Journal } from './journals/journal.js';
import { TrialRecord, type FormatScoring } from './record.js';

/** A retried append is recognised by comparing it with these. A longer one is refused, and the workflow reloads the trace. */
const RECENT_EVENTS = 16;

/** An append-only log of one trial, and its fold. */
export class Trace {
  private record: TrialRecord | undefined;
  private readonly recent = new Map<number, TraceEvent>();
  private readonly oneAtATime = pLimit(1);
  private linesRead = 0;

  constructor(
    private readonly journal: Journal,
    private readonly onEvent?: (event: TraceEvent, record: TrialRecord) => void,
    private readonly check: EventCheck = eventCheck(),
    private readonly formats: readonly FormatScoring[] = [],
  ) {}

  /** The fold of all that has been written, by this process or another. */
  read(): Promise<TrialRecord> {
    return this.oneAtATime(async () => {
      await this.catchUp();
      if (this.record) return this.record;
      throw new InputError(`${this.journal.name}: the trace is missing or empty. Restore it from a copy of the run.`);
    });
  }

  /**
   * Writes events from this sequence number on, unless they are there already, so a retry never writes twice.
   * Gives false, and writes nothing, if the trace has gone another way.
   */
  append(seq: number, bodies: readonly EventBody[]): Promise<boolean> {
    return this.oneAtATime(async () => {
      const at = new Date().toISOString();
      const lines = bodies.map((body, index) => JSON.stringify(this.check({ seq: seq + index, at, ...body })));
      await this.catchUp();
      for (;;) {
        const due = this.due();
        if (seq > due || !lines.slice(0, due - seq).every((line) => this.holds(JSON.parse(line) as TraceEvent)))
          return false;
        if (seq + lines.length <= due) return true;
        const written = await this.journal.append(lines.slice(due - seq));
        await this.catchUp();
        if (written) return true;
        if (this.due() === due) throw new Error(`${this.journal.name}: event ${due} exists, but cannot be read yet`);
      }
    });
  }

  private due(): number {
    return this.record?.standing.seq ?? 0;
  }

  private holds(event: TraceEvent): boolean {
    return isDeepStrictEqual({ ...this.recent.get(event.seq), at: event.at }, event);
  }

  private async catchUp(): Promise<void> {
    for await (const line of this.journal.unread()) {
      this.fold(line);
      this.linesRead++;
    }
  }

  private fold(bytes: Buffer): void {
    const line = bytes.toString().trim();
    if (line === '') return;
    let event: TraceEvent;
    try {
      if (!isUtf8(bytes)) throw new Error('the line is not UTF-8');
      event = this.check(JSON.parse(line));
      if (this.record) this.record.apply(event);
      else if (event.type !== 'started') throw new Error('a trace begins with a "started" event');
      else if (event.seq !== 0) throw new Error(`it is event ${event.seq}, where 0 is due`);
      else this.record = new TrialRecord(event, this.formats);
    } catch (error) {
      const place = `${this.journal.name}:${this.linesRead + 1}`;
      if (error instanceof InputError) throw new InputError(`${place}: ${error.message}`);
      throw new InputError(`${place}: ${(error as Error).message}. Restore the trace as Pawl wrote it, in UTF-8.`);
    }
    this.recent.set(event.seq, event);
    this.recent.delete(event.seq - RECENT_EVENTS);
    this.onEvent?.(event, this.record);
  }
}
