import { groupBy } from '../../dags/collections.js';
import type { TrialRecord } from '../record.js';

/** How many units were released and failing at the checkpoint that shows their claim. */
export function falseClaims({ line, claims, snapshots }: TrialRecord): number {
  const kept = new Set<number | undefined>(line.checkpoints.map(({ number }) => number));
  let count = 0;
  for (const [unit, { snapshot }] of claims) {
    const checkpoint = snapshots.testedAt.get(snapshot);
    if (kept.has(checkpoint) && line.ledger.passedAt(line.positionOf(unit), checkpoint!) === false) count++;
  }
  return count;
}

/** Makes a function that gives what the agent was working on at a checkpoint: the units that it claimed next in that round. */
export function nextClaims({ claims, snapshots, checkpoints }: TrialRecord): (checkpoint: number) => string[] {
  const together = [...groupBy(claims, ([, { seq }]) => seq).values()].map((group) => {
    const [[, { round, snapshot }]] = group;
    return { round, shownAt: snapshots.testedAt.get(snapshot) ?? Infinity, units: group.map(([unit]) => unit) };
  });
  const byRound = groupBy(together, ({ round }) => round);
  return (checkpoint) =>
    byRound.get(checkpoints[checkpoint]!.round)?.find(({ shownAt }) => shownAt >= checkpoint)?.units ?? [];
}
