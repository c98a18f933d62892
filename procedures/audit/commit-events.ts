import { contentOf } from '../../store/manifests.js';
import type { EventBody } from '../../traces/events.js';
import { historyOf } from '../history/events.js';
import { CommitReader, type CommitEvents } from './commit-reader.js';
import type { ProbeResults } from './probe-results.js';
import type { AuditSubject } from './subject.js';

/** Reads what the probes so far say of each commit that has been tested. */
export async function readCommits(subject: AuditSubject, probes: ProbeResults): Promise<CommitEvents[]> {
  await probes.catchUp();
  const reader = new CommitReader(subject, probes);
  const commits: CommitEvents[] = [];
  for (const commit of historyOf(subject.record).commits.keys())
    if (probes.seen(commit, commit).length > 0) commits.push(await reader.read(commit));
  return commits;
}

/** The events that add these commits to the trace as it stands. */
export async function eventsOf(commits: CommitEvents[], { record, store, treeOf }: AuditSubject): Promise<EventBody[]> {
  const checkpoints = new Map(record.notesOf('audited').map(({ commit, checkpoint }) => [commit, checkpoint]));
  let number = record.checkpoints.length;
  const events: EventBody[] = [];
  for (const { audited, checkpoint } of commits) {
    if (checkpoint) {
      const tree = await treeOf(audited.commit);
      const parent = checkpoint.parent === null ? null : checkpoints.get(checkpoint.parent)!;
      const snapshot = record.standing.seq + events.length;
      events.push(
        { type: 'snapshot', trigger: 'commit', tree: await store.trees.save(tree), content: contentOf(tree) },
        { type: 'checkpoint', checkpoint: number, parent, snapshot, units: [checkpoint.change], protectedChanges: [] },
      );
      checkpoints.set(audited.commit, number++);
    }
    events.push({ ...audited, checkpoint: checkpoints.get(audited.commit) ?? null });
  }
  return events;
}
