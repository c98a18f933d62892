import type { UnitReport } from '../../dags/verdicts.js';
import type { EventOf } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import { applyChange } from '../../traces/state/unit-changes.js';
import { historyOf } from '../history/events.js';
import { testedParents } from './branches.js';
import { FindingTracker } from './finding-tracker.js';

/** Gives a tracker that has seen every commit in an audit's trace. */
export function foldCommits(record: TrialRecord): FindingTracker {
  const { checkpoints } = record;
  const audited = record.notesOf('audited');
  const tested = new Set(audited.map(({ commit }) => commit));
  const parentsOf = ({ commit }: EventOf<'audited'>): number[] =>
    testedParents(historyOf(record).commits, commit, (other) => tested.has(other));
  const lastChild = new Map(
    audited.flatMap((event) => parentsOf(event).map((parent) => [parent, event.commit] as const)),
  );
  const reports: UnitReport[] = [];
  const tracker = new FindingTracker();
  for (const event of audited) {
    const checkpoint = event.checkpoint === null ? null : checkpoints[event.checkpoint]!;
    const change = checkpoint?.units[0];
    if (change) reports.push(applyChange(checkpoint.parent ? reports[checkpoint.parent.number] : undefined, change));
    const parents = parentsOf(event);
    tracker.add({ ...event, parents, report: change ? reports.at(-1)! : null, flaky: change?.recheck?.flaky ?? [] });
    for (const parent of parents) if (lastChild.get(parent) === event.commit) tracker.forget(parent);
  }
  return tracker;
}
