import { join } from 'node:path';
import type { Subjects } from '../../../activities/grading/subject.js';
import { TrialTester } from '../../../activities/grading/trial-tester.js';
import type { TrialContext } from '../../../activities/trial/context.js';
import type { TrialHooks } from '../../../activities/trial/hooks.js';
import { GOLD_FOLDER } from '../../../agents/oracle.js';
import { shellWord } from '../../../agents/shell.js';
import { placesIn } from '../../../sandbox/sandbox.js';
import { Directory } from '../../../store/directory.js';
import { judgeReport, prdPrompt } from '../prompts.js';
import { prdResult } from '../result.js';
import { criteriaChecker } from './check.js';
import { CheckpointJudge } from './checkpoint-judge.js';

export function prdHooks(context: TrialContext): TrialHooks {
  const { record, store, task, agentSide } = context;
  return {
    prompt: prdPrompt,
    feedback() {
      const judged = prdResult(record);
      return judged ? judgeReport(judged.criteria) : '';
    },
    async solve({ exchange }) {
      const gold = new Directory(join(placesIn(agentSide.folder).exchange, GOLD_FOLDER), store.blobs);
      await gold.restore(await store.trees.load(task.assets));
      return { command: `cp -Rf ${shellWord(`${exchange}/${GOLD_FOLDER}`)}/. .` };
    },
    checker: (settings, signal) => criteriaChecker(context, settings, signal),
    subjects: async (signal) => judgedSubjects(context, await TrialTester.open(context, signal)),
  };
}

/** Nothing is rechecked: the better of two judgings would be a biased score. */
function judgedSubjects(context: TrialContext, tester: TrialTester): Subjects {
  let last: CheckpointJudge | undefined;
  return async ({ tree, checkpoint }, signal) => {
    if (checkpoint === undefined) throw new Error('a PRD task is judged only at its checkpoints');
    const { files, overruled } = await tester.guard(await context.store.trees.load(tree));
    const judge = last?.checkpoint === checkpoint ? last : new CheckpointJudge(context, tester, files, checkpoint);
    last = judge;
    return {
      withSession: (work) => work({ run: (unit) => judge.run(unit, signal) }),
      rechecks: 0,
      overruled,
      events: (keep) => judge.events(keep),
    };
  };
}
