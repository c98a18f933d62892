import type { UnitRun } from '../../../checks/session.js';
import { unitRunOf } from '../grading/unit-run.js';
import { judgeCriterion, type Judgment } from '../grading/judge.js';
import type { Tree } from '../../../store/tree.js';
import type { Unit } from '../../../tasks/task.js';
import type { EventBody } from '../../../traces/events.js';
import { eventsOf, judgeWith, type Judged } from './judging.js';
import type { TrialContext } from '../../../activities/trial/context.js';
import type { TrialTester } from '../../../activities/grading/trial-tester.js';

const NOTHING_BUILT: Judgment = {
  score: 0,
  by: 'rule',
  explanation: 'Nothing has been built: the workspace holds only the PRD and the criteria.',
  evidence: '',
  transcript: null,
};

/** Judges one criterion on a fresh copy of these files. */
export function judgeOn(
  context: TrialContext,
  tester: TrialTester,
  { files, criterion, model }: { files: Tree; criterion: number; model: string | undefined },
  signal: AbortSignal,
): Promise<Judged> {
  const place = { folder: context.tester.folder, timeoutMs: context.task.testTimeoutMs, signal };
  return judgeWith(context, model, signal, (client) =>
    tester.withSandbox(files, signal, (sandbox) =>
      judgeCriterion(context.task.prd!.criteria[criterion]!, { ...place, sandbox, client }),
    ),
  );
}

/** The judging of one checkpoint. It outlives a try that fails, so that no judgment is paid for twice. */
export class CheckpointJudge {
  private readonly judged = new Map<number, Judged>();

  constructor(
    private readonly context: TrialContext,
    private readonly tester: TrialTester,
    private readonly files: Tree,
    readonly checkpoint: number,
  ) {}

  async run(unit: Unit, signal: AbortSignal): Promise<UnitRun> {
    const { context, tester, files } = this;
    const criterion = context.record.line.positionOf(unit.id);
    const isEmpty = this.checkpoint === 0 && context.task.prd!.startsEmpty;
    const judged =
      this.judged.get(criterion) ??
      (isEmpty
        ? { result: NOTHING_BUILT, spent: [] }
        : await judgeOn(context, tester, { files, criterion, model: context.settings.judgeModel }, signal));
    this.judged.set(criterion, judged);
    return unitRunOf(unit, judged.result);
  }

  /** What it cost, and each score with its reasons. A score's `pass` is the checkpoint. */
  async events(keep: (log: UnitRun['log']) => Promise<string>): Promise<EventBody[]> {
    const { context, checkpoint: pass } = this;
    const events: EventBody[] = [];
    for (const [criterion, judged] of this.judged) {
      const evidence = await keep(unitRunOf(context.task.units[criterion]!, judged.result).log);
      events.push(...(await eventsOf(context, { criterion, pass }, judged, evidence)));
    }
    return events;
  }
}
