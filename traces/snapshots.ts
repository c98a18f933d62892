import { queueThrough, type Standing } from '../dags/standing.js';
import type { EventOf } from './events.js';

/** With the agent's time when it was taken. */
export type TimedSnapshot = EventOf<'snapshot'> & { agentMs: number };

/** What became of each snapshot. They are known by their sequence numbers. */
export class Snapshots {
  /** Those that wait for the tester. */
  readonly waiting = new Map<number, TimedSnapshot>();
  /** The checkpoint that stands for each of the others. */
  readonly testedAt = new Map<number, number>();
  /** How many gave way to a newer one. */
  skipped = 0;

  /** Takes a snapshot from the queue, with the ones before it. `standing` has yet to hear of that. */
  take(standing: Standing, seq: number, checkpoint: number): TimedSnapshot {
    const passed = queueThrough(standing, seq);
    const taken = this.waiting.get(seq)!;
    // One that equals the snapshot before it would have been no checkpoint anyway.
    const edits = passed.filter(({ content }, index) => content !== (passed[index - 1] ?? standing.head)?.content);
    this.skipped += Math.max(0, edits.length - 1);
    for (const { snapshot } of passed) {
      this.waiting.delete(snapshot);
      this.testedAt.set(snapshot, checkpoint);
    }
    return taken;
  }
}
