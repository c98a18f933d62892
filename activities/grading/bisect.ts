import type { TestSession } from '../../checks/session.js';
import type { Regression } from '../../dags/obligations.js';
import type { EventOf } from '../../traces/events.js';
import { changedFilesBetween } from './changed-files.js';
import type { TrialContext } from '../trial/context.js';
import type { Subjects } from './subject.js';
import type { UnitNames } from './unit-names.js';

/** No further checkpoint is looked into after this long. */
const PATIENCE_MS = 10 * 60_000;

type Located = NonNullable<EventOf<'end-state'>['bisected']>;

/**
 * Finds where each regression began, among the snapshots that were skipped just before the checkpoint that showed it.
 * It runs when the agent has ended, so it delays no checkpoint and changes no score.
 */
export async function bisectSkipped(
  context: TrialContext,
  subjects: Subjects,
  names: UnitNames,
  signal: AbortSignal,
): Promise<Located> {
  const { line, checkpoints, snapshots, standing } = context.record;
  if (context.format.isJudged) return [];
  const byCheckpoint = new Map<number, Regression[]>();
  // Those that were never repaired matter most.
  for (const regression of line.ledger.regressions.toSorted(
    (a, b) => Number(a.fixedAt !== null) - Number(b.fixedAt !== null),
  )) {
    const { brokeAt } = regression;
    if (!snapshots.leadingTo.has(brokeAt)) continue;
    // A format's own suite may test each stage in its own way, and only the last stage's can still be run.
    if (context.task.staged && context.hooks.suite && checkpoints[brokeAt]?.round !== standing.rounds) continue;
    if (!byCheckpoint.has(brokeAt)) byCheckpoint.set(brokeAt, []);
    byCheckpoint.get(brokeAt)!.push(regression);
  }

  const located: Located = [];
  const deadline = Date.now() + PATIENCE_MS;
  for (const [checkpoint, regressions] of byCheckpoint) {
    const edits = snapshots.leadingTo.get(checkpoint)!;
    /** The tests pass just before the edit `from`, and fail at the edit `to`. */
    const search = async (tests: Regression[], from: number, to: number): Promise<void> => {
      if (tests.length === 0 || Date.now() > deadline) return;
      if (from === to) {
        const { snapshot, agentMs, tree } = edits[to]!;
        const before = (edits[to - 1] ?? checkpoints[checkpoint]!.parent!).tree;
        const files = await changedFilesBetween(context, before, tree);
        return void located.push({
          checkpoint,
          snapshot,
          agentMs,
          files,
          tests: tests.map(({ unit, test }) => ({ unit, test })),
        });
      }
      const middle = (from + to) >> 1;
      const subject = await subjects(edits[middle]!, signal);
      const failing = await subject.withSession((session) => failingOn(names.guessing(session), context, tests));
      await search([...failing], from, middle);
      await search(
        tests.filter((test) => !failing.has(test)),
        middle + 1,
        to,
      );
    };
    await search(regressions, 0, edits.length - 1);
  }
  return located;
}

async function failingOn(
  session: TestSession,
  { task, record }: TrialContext,
  tests: Regression[],
): Promise<Set<Regression>> {
  const failing = new Set<Regression>();
  for (const id of new Set(tests.map(({ unit }) => unit))) {
    const { report } = await session.run(task.units[record.line.positionOf(id)]!);
    for (const each of tests) if (each.unit === id && report.tests.get(each.test) !== 'passed') failing.add(each);
  }
  return failing;
}
