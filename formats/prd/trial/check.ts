import { POINTS } from '../task/points.js';
import { NEEDS_MODEL, type Judgment } from '../grading/judge.js';
import type { CheckSettings, Fault, UnitChecker } from '../../../dags/soundness.js';
import type { ModelCall } from '../../../sandbox/gateway/types.js';
import { overlay, type Tree } from '../../../store/tree.js';
import type { Criterion } from '../task/criteria.js';
import type { TrialContext } from '../../../activities/trial/context.js';
import { TrialTester } from '../../../activities/grading/trial-tester.js';
import { judgeOn } from './checkpoint-judge.js';

const EVIDENCE_CHARACTERS = 1500;

/** Judges a prepared PRD task's gold, which should get full marks, and its start, which should not. */
export async function criteriaChecker(
  context: TrialContext,
  { tries, allJudged }: CheckSettings,
  signal: AbortSignal,
): Promise<UnitChecker> {
  const { task, record, store, settings, deps } = context;
  const tester = await TrialTester.open(context, signal);
  const start = await store.trees.load(record.lastSnapshot!.tree);
  const gold = overlay(start, await store.trees.load(task.assets));
  const judge = async (tree: Tree, criterion: number, model?: string): Promise<Judgment> => {
    const { files } = await tester.guard(tree);
    const { result, spent } = await judgeOn(context, tester, { files, criterion, model }, signal);
    // The calls are recorded with the unit, or when its check is cut off.
    context.graderCalls.push(...(spent.flatMap(({ calls }) => calls) as ModelCall[]));
    return result;
  };

  return async (unit) => {
    deps.onProgress(`${task.id}: ${task.units[unit]!.id}`);
    const onGold = [await judge(gold, unit, settings.judgeModel)];
    if (!allJudged && awaitsModel(task.prd!.criteria[unit]!, onGold[0]!)) return { tests: POINTS, needsModel: true };
    while (onGold.length < tries) onGold.push(await judge(gold, unit, settings.judgeModel));
    return { tests: POINTS, fault: faultOn(onGold) ?? ((await judge(start, unit)).score === 2 ? TRIVIAL : null) };
  };
}

const TRIVIAL: Fault = {
  kind: 'trivial',
  message: 'it gets full marks before any work is done. Make it test what the PRD asks for.',
};

function awaitsModel({ cases }: Criterion, { score, explanation }: Judgment): boolean {
  return score === null && explanation.endsWith(NEEDS_MODEL) && !cases.some((step) => step.missingInput);
}

function faultOn(onGold: Judgment[]): Fault | null {
  const short = onGold.find(({ score }) => score !== 2);
  if (!short) return null;
  const verdict = short.score === null ? 'is unjudged' : `scores ${short.score} of 2`;
  const why = `${short.explanation}\n${short.evidence.slice(-EVIDENCE_CHARACTERS)}`.trim();
  return onGold.some(({ score }) => score === 2)
    ? { kind: 'flaky', message: `on the same files it scores 2 once, and once ${verdict}. Make it repeatable. ${why}` }
    : { kind: 'unsolvable', message: `it ${verdict} on gold. Mend the gold or the criterion. ${why}` };
}
