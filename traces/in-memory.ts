import type { EventBody } from './events.js';
import type { TrialRecord } from './record.js';

/** Folds events into a record that no trace holds. */
export function foldInto(record: TrialRecord, events: readonly EventBody[]): void {
  const at = new Date().toISOString();
  for (const event of events) record.apply({ ...event, seq: record.standing.seq, at });
}
