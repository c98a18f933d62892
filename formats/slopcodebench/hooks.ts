import { testerSubjects } from '../../activities/grading/grader.js';
import type { Subjects } from '../../activities/grading/subject.js';
import type { TrialContext } from '../../activities/trial/context.js';
import type { TrialHooks } from '../../activities/trial/hooks.js';
import { expectedTests } from '../expected-tests.js';
import { stageChecker } from './checker.js';
import { countsOf } from './result.js';
import { StageSession } from './session.js';

export function slopCodeBenchHooks(context: TrialContext): TrialHooks {
  const { task, record } = context;
  const expected = (id: string): Set<string> => expectedTests(record, id);
  return {
    suite: (place) => new StageSession(task.slopCodeBench!, context.shownTask.units.length - 1, place, expected),
    subjects: async (signal) => withUpstreamCounts(context, await testerSubjects(context, signal)),
    checker: ({ tries }, signal) => stageChecker(context, tries, signal),
  };
}

/** Records what a checkpoint's first run of pytest counted, for every test and whatever Pawl's gate has released. */
function withUpstreamCounts({ task }: TrialContext, subjects: Subjects): Subjects {
  return async (snapshot, signal) => {
    const subject = await subjects(snapshot, signal);
    let first: StageSession | undefined;
    return {
      ...subject,
      withSession: (work) =>
        subject.withSession((session) => {
          if (session instanceof StageSession) first ??= session;
          return work(session);
        }),
      async events() {
        const { checkpoint } = snapshot;
        const run = await first?.outcome;
        if (!first || !run || checkpoint === undefined) return [];
        return [{ type: 'stage-tested', checkpoint, unit: task.units[first.stage]!.id, ...countsOf(run.tests) }];
      },
    };
  };
}
