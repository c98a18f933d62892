import type { TrialRecord } from '../traces/record.js';

/** The tests without which the ledger would not pass a unit: those of its lock, or else all that have ever passed. */
export function expectedTests({ header, line }: TrialRecord, id: string): Set<string> {
  const { lockedTests } = header.task.units[line.positionOf(id)]!;
  const changes = line.checkpoints.flatMap(({ units }) => units.filter(({ unit }) => unit === id));
  return new Set(lockedTests ?? changes.flatMap(({ passed = [] }) => passed));
}
