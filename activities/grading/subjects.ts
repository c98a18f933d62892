import type { TestSession } from '../../checks/session.js';
import type { ProtectedChange } from '../../traces/events.js';
import { LiveSession } from '../../formats/harbor/trial/live-session.js';
import type { CheckpointJudge } from '../../formats/prd/trial/checkpoint-judge.js';
import type { TrialContext } from '../trial/context.js';
import { TrialTester } from './trial-tester.js';

/** One snapshot, ready to be tested. */
export interface Subject {
  withSession<Result>(work: (session: TestSession) => Promise<Result>): Promise<Result>;
  /** How often a failing test may be run again. */
  rechecks: number;
  overruled: ProtectedChange[];
  /** For a PRD task. */
  jury?: CheckpointJudge;
}

/** The way from a stored snapshot to its verdicts, for each kind of task. */
export class Subjects {
  private jury: CheckpointJudge | undefined;

  private constructor(
    private readonly context: TrialContext,
    /** `null` for a Harbor task, whose tests have run by the time of its snapshot. */
    private readonly tester: TrialTester | null,
  ) {}

  static async open(context: TrialContext, signal: AbortSignal): Promise<Subjects> {
    return new Subjects(context, context.task.harbor ? null : await TrialTester.open(context, signal));
  }

  async toTest({ tree, grades }: { tree: string; grades?: string }, signal: AbortSignal): Promise<Subject> {
    const { context, tester } = this;
    if (!tester)
      return { withSession: async (work) => work(await LiveSession.of(context, grades)), rechecks: 0, overruled: [] };
    const { files, overruled } = await tester.guard(await context.store.trees.load(tree));
    return {
      withSession: (work) => tester.withSession(files, signal, work),
      rechecks: context.settings.recheck,
      overruled,
    };
  }

  /** Nothing is rechecked: the better of two judgings would be a biased score. */
  async toJudge(tree: string, checkpoint: number, signal: AbortSignal): Promise<Subject> {
    const { context, tester } = this;
    const { files, overruled } = await tester!.guard(await context.store.trees.load(tree));
    if (this.jury?.checkpoint !== checkpoint)
      this.jury = new (await import('../../formats/prd/trial/checkpoint-judge.js')).CheckpointJudge(
        context,
        tester!,
        files,
        checkpoint,
      );
    const { jury } = this;
    return { withSession: (work) => work({ run: (unit) => jury.run(unit, signal) }), rechecks: 0, overruled, jury };
  }
}
