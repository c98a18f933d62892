import type { Procedure } from '../../activities/procedure.js';
import type { Fault } from '../../dags/soundness.js';
import { writeLock } from '../../tasks/lock.js';
import { checking, fairnessChecked, unitChecked, type Warning } from './events.js';

export interface CheckResult {
  task: string;
  finished: boolean;
  faults: (Fault & { unit: string })[];
  /** What makes it unfair, though it may be sound. */
  warnings: Warning[];
  strict: boolean;
  /** How many units only a model could check. */
  unchecked: number;
  /** What is written if the task is sound. */
  lock: { path: string; digest: string; tests: [unit: string, tests: string[]][] };
}

/** Looks for a task's faults, and writes its lock if it has none. The engine plans it as it plans a run of `oracle`. */
export const check: Procedure<never, CheckResult> = {
  name: 'check',
  header: { checking },
  events: [unitChecked, fairnessChecked],
  open: async (context, signal) => new (await import('./steps.js')).CheckSteps(context, signal),
  result(record) {
    const { task, checking } = record.header;
    const units = record.notesOf('unit-checked');
    return {
      task: task.id,
      finished: record.standing.stop === 'finished',
      faults: units.flatMap(({ unit, fault }) => (fault ? [{ unit, ...fault }] : [])),
      warnings: record.notesOf('fairness-checked').flatMap(({ warnings }) => warnings),
      strict: checking?.strict ?? false,
      unchecked: units.filter(({ needsModel }) => needsModel).length,
      lock: {
        path: checking!.lock,
        digest: task.digest!,
        tests: units.flatMap(({ unit, tests }) => (tests ? [[unit, tests]] : [])),
      },
    };
  },
  async keep(_, { finished, faults, lock: { path, digest, tests } }) {
    if (finished && faults.length === 0) await writeLock(path, { digest, tests: new Map(tests) });
  },
};
