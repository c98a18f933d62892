import { NOT_SHOWN, type TestSession, type UnitRun } from '../../checks/session.js';
import type { Unit } from '../../tasks/task.js';
import { runStage, type Place, type StageRun } from './pytest-run.js';
import { testFileOf, type ProblemSpec } from './spec.js';

/** Answers for every unit from one run of pytest, since a checkpoint's tests may depend on which checkpoint is the newest. */
export class StageSession implements TestSession {
  /** Set once a unit has needed it. */
  outcome: Promise<StageRun> | undefined;

  constructor(
    private readonly spec: ProblemSpec,
    /** The position of the newest checkpoint that is shown. */
    readonly stage: number,
    private readonly place: Place,
    /** The tests that the ledger expects of a unit. */
    private readonly expected: (unit: string) => ReadonlySet<string> = () => new Set(),
  ) {}

  async run({ id }: Unit): Promise<UnitRun> {
    const position = this.spec.stages.findIndex(({ name }) => name === id);
    if (position > this.stage) return NOT_SHOWN;
    const { tests, fault, log } = await (this.outcome ??= runStage(this.spec, this.stage, this.place));
    const own = tests.filter(({ name }) => name.startsWith(`${testFileOf({ name: id })}::`));
    // A test skips itself at a later checkpoint that has changed its behaviour. The agent has not broken it.
    const waived = position < this.stage ? this.expected(id) : new Set<string>();
    const verdicts = own.map(
      ({ name, verdict }) => [name, verdict === 'skipped' && waived.has(name) ? 'passed' : verdict] as const,
    );
    return { report: { tests: new Map(verdicts), fault }, log: { name: 'suite', text: log } };
  }
}
