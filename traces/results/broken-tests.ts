import type { TrialRecord } from '../record.js';

export interface BrokenTest {
  unit: string;
  test: string;
}

/** Each test that broke after a checkpoint, once, even if the ratchet undid that. */
export function brokenAfter(checkpoint: number, { line, undone }: TrialRecord): BrokenTest[] {
  const later = [...line.ledger.regressions, ...[...undone.values()].flat()].filter(
    ({ brokeAt }) => brokeAt > checkpoint,
  );
  return [...new Map(later.map(({ unit, test }) => [JSON.stringify([unit, test]), { unit, test }])).values()];
}
