import { z } from 'zod';
import { sumBy } from '../../dags/collections.js';
import { share } from '../../dags/ledger.js';
import type { Verdict } from '../../dags/verdicts.js';
import { count } from '../../traces/event-fields.js';
import type { TrialRecord } from '../../traces/record.js';
import { GROUPS, type Group } from './groups.js';

const byGroup = z.record(z.enum(GROUPS), count);
type Counts = Record<Group, number>;

/** Upstream's counts at one of Pawl's checkpoints. `unit` is the newest that was shown. */
export const stageTested = z.object({
  type: z.literal('stage-tested'),
  checkpoint: count,
  unit: z.string(),
  passed: byGroup,
  total: byGroup,
});

/** One of the problem's checkpoints, by upstream's rules. A rate is `null` if no such test ran. */
export interface StageResult {
  name: string;
  /** Whether the agent was shown it. */
  reached: boolean;
  passed: Counts;
  total: Counts;
  /** Of all tests; of all but the regression tests; and of the core tests. */
  strictPassRate: number | null;
  isolatedPassRate: number | null;
  corePassRate: number | null;
}

/** As upstream has it, a skipped test is one that did not pass. */
export function countsOf(tests: readonly { verdict: Verdict; group: Group }[]): { passed: Counts; total: Counts } {
  const counted = (some: typeof tests): Counts =>
    Object.fromEntries(GROUPS.map((name) => [name, some.filter(({ group }) => group === name).length])) as Counts;
  return { passed: counted(tests.filter(({ verdict }) => verdict === 'passed')), total: counted(tests) };
}

/** Each checkpoint is scored on the files as they were when the agent last worked on it. */
export function slopCodeBenchResult(record: TrialRecord): { checkpoints: StageResult[] } {
  const kept = new Set(record.line.checkpoints.map(({ number }) => number));
  const notes = record.notesOf('stage-tested').filter(({ checkpoint }) => kept.has(checkpoint));
  const checkpoints = record.header.task.units.map(({ id }): StageResult => {
    const last = notes.findLast(({ unit }) => unit === id);
    const { passed, total } = last ?? countsOf([]);
    const rate = (groups: readonly Group[]): number | null =>
      share(
        sumBy(groups, (group) => passed[group]),
        sumBy(groups, (group) => total[group]),
      );
    return {
      ...{ name: id, reached: last !== undefined, passed, total },
      strictPassRate: rate(GROUPS),
      isolatedPassRate: rate(['core', 'functionality', 'error']),
      corePassRate: rate(['core']),
    };
  });
  return { checkpoints };
}

declare module '../../traces/events.js' {
  interface AddedEvents {
    stageTested: z.infer<typeof stageTested>;
  }
}

declare module '../../traces/extension.js' {
  interface AddedResult {
    /** Only for a SlopCodeBench problem. */
    slopCodeBench?: { checkpoints: StageResult[] };
  }
}
