import { queueThrough, type Standing } from '../../dags/standing.js';
import type { EventOf } from '../events.js';

/** With the agent's time when it was taken. */
export type TimedSnapshot = EventOf<'snapshot'> & { agentMs: number };

interface Edit {
  snapshot: number;
  tree: string;
  agentMs: number;
}

/** What became of each snapshot. They are known by their sequence numbers. */
export class Snapshots {
  /** Those that wait for the tester. */
  readonly waiting = new Map<number, TimedSnapshot>();
  /** The checkpoint that stands for each of the others. */
  readonly testedAt = new Map<number, number>();
  /** How many were skipped in favour of a newer one. */
  skipped = 0;
  /** For each checkpoint that follows skipped snapshots: the edits since its parent, ending with its own. */
  readonly leadingTo = new Map<number, Edit[]>();

  /** Takes a snapshot from the queue, with the ones before it. Call it before the event is applied to `standing`. */
  take(standing: Standing, seq: number, checkpoint: number): TimedSnapshot {
    const passed = queueThrough(standing, seq);
    const taken = this.waiting.get(seq)!;
    // One that equals the snapshot before it would have been no checkpoint anyway.
    const edits = passed.filter(({ content }, index) => content !== (passed[index - 1] ?? standing.head)?.content);
    this.skipped += Math.max(0, edits.length - 1);
    // A snapshot that equals the head is no checkpoint, so nothing broke there.
    if (edits.length > 1 && taken.content !== standing.head?.content)
      this.leadingTo.set(checkpoint, edits.map(this.editOf));
    for (const { snapshot } of passed) {
      this.waiting.delete(snapshot);
      this.testedAt.set(snapshot, checkpoint);
    }
    return taken;
  }

  private readonly editOf = ({ snapshot }: { snapshot: number }): Edit => {
    const { tree, agentMs } = this.waiting.get(snapshot)!;
    return { snapshot, tree, agentMs };
  };
}
