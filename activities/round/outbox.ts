import type { EventBody } from '../../traces/events.js';
import { Signal } from './signal.js';

/**
 * What a round has seen and the trace does not hold yet. Each batch begins with the round's time, which always grows,
 * so the time in the trace says which batches got there. That makes fetching one safe to retry.
 */
export class Outbox {
  private readonly batches: { roundMs: number; events: EventBody[] }[] = [];
  private readonly wakeUp = new Signal();
  private ending: { failure?: Error } | undefined;

  constructor(public postedMs: number) {}

  post(elapsedMs: number, events: EventBody[]): void {
    const roundMs = (this.postedMs = Math.max(Math.round(elapsedMs), this.postedMs + 1));
    this.batches.push({ roundMs, events: [{ type: 'ran', roundMs }, ...events] });
    this.wakeUp.notify();
  }

  /** Whether the round is over, and all has been fetched. */
  get isSpent(): boolean {
    return this.ending !== undefined && this.batches.length === 0;
  }

  /** Resolves once the trace holds all that has been posted so far. */
  async recorded(signal: AbortSignal): Promise<void> {
    const { postedMs } = this;
    while (this.batches[0] && this.batches[0].roundMs <= postedMs && !signal.aborted) await this.wakeUp.wait(200);
  }

  close(failure?: Error): void {
    this.ending = { failure };
    this.wakeUp.notify();
  }

  /** The first batch after this time; none if the round is over and all has been fetched. */
  async after(recordedMs: number): Promise<EventBody[]> {
    for (;;) {
      while (this.batches[0] && this.batches[0].roundMs <= recordedMs) {
        this.batches.shift();
        this.wakeUp.notify();
      }
      if (this.batches[0]) return this.batches[0].events;
      if (this.ending?.failure) throw this.ending.failure;
      if (this.ending) return [];
      await this.wakeUp.wait(60_000);
    }
  }
}
