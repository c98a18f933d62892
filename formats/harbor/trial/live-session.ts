import type { UnitRun } from '../../../checks/session.js';
import { expectedTests } from '../../expected-tests.js';
import { gradeOf, reportOf, type Grade, type StoredGrade } from '../grading/grade.js';
import type { Unit } from '../../../tasks/task.js';
import type { TrialContext } from '../../../activities/trial/context.js';

const NOT_BEGUN = 'its step has not begun';

/** Answers for a Harbor task's units from the `grades` that a snapshot took in the agent's container. */
export class LiveSession {
  private constructor(
    private readonly context: TrialContext,
    private readonly grades: Grade[],
  ) {}

  static async of(context: TrialContext, grades: string | undefined): Promise<LiveSession> {
    const stored = grades ? await context.store.blobs.getJson<StoredGrade[]>(grades) : [];
    return new LiveSession(context, stored.map(gradeOf));
  }

  run({ id }: Unit): Promise<UnitRun> {
    const { task, record } = this.context;
    const grade = this.grades[task.units.findIndex((unit) => unit.id === id)];
    const report = grade ? reportOf(grade, expectedTests(record, id)) : { tests: new Map(), fault: NOT_BEGUN };
    return Promise.resolve({ report, log: { name: `units/${id}`, text: grade?.log ?? `${NOT_BEGUN}\n` } });
  }
}
