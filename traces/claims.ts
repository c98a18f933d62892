import { Line } from './line.js';
import type { TrialRecord } from './record.js';

export interface Claim {
  round: number;
  /** Claims that were first seen together share the sequence number of their event. */
  seq: number;
  /** The snapshot that shows the workspace as it was then. */
  snapshot: number;
}

/** The units that were released and failing at the checkpoint that shows their claim. */
export function falseClaims({ header, line, claims, testedAt }: TrialRecord): Set<string> {
  const due = new Map<number | undefined, string[]>();
  for (const [unit, { snapshot }] of claims) {
    const checkpoint = testedAt.get(snapshot);
    (due.get(checkpoint) ?? due.set(checkpoint, []).get(checkpoint)!).push(unit);
  }
  const replay = new Line(header.task.units);
  const failing = new Set<string>();
  for (const checkpoint of due.size > 0 ? line.checkpoints : []) {
    replay.extend(checkpoint);
    for (const unit of due.get(checkpoint.number) ?? []) {
      if (replay.ledger.tally(replay.positionOf(unit))?.passes === false) failing.add(unit);
    }
  }
  return failing;
}

/** What the agent was working on at a checkpoint: the units that it claimed next, in the same round. */
export function claimedNext({ claims, testedAt, checkpoints }: TrialRecord, checkpoint: number): string[] {
  const isNext = ({ snapshot, round }: Claim): boolean =>
    round === checkpoints[checkpoint]!.round && (testedAt.get(snapshot) ?? Infinity) >= checkpoint;
  const next = [...claims.values()].find(isNext);
  return next ? [...claims].filter(([, { seq }]) => seq === next.seq).map(([unit]) => unit) : [];
}
