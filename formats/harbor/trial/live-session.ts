import type { UnitRun } from '../../../checks/session.js';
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
    const position = this.context.task.units.findIndex((unit) => unit.id === id);
    const grade = this.grades[position];
    const report = grade ? reportOf(grade, this.expectedTests(position)) : { tests: new Map(), fault: NOT_BEGUN };
    return Promise.resolve({ report, log: { name: `units/${id}`, text: grade?.log ?? `${NOT_BEGUN}\n` } });
  }

  /** The tests without which the ledger would not pass the unit. */
  private expectedTests(position: number): string[] {
    const { header, line } = this.context.record;
    const { id, lockedTests } = header.task.units[position]!;
    const changes = line.checkpoints.flatMap(({ units }) => units.filter(({ unit }) => unit === id));
    return lockedTests ?? changes.flatMap(({ passed = [] }) => passed);
  }
}
