import { POINTS } from '../task/points.js';
import type { Judgment } from '../grading/judge.js';
import type { Fault } from '../../../procedures/check/soundness.js';
import { overlay, type Tree } from '../../../store/tree.js';
import type { Criterion } from '../task/criteria.js';
import type { Soundness } from '../../../procedures/check/gold-check.js';
import type { TrialContext } from '../../../activities/trial/context.js';
import { TrialTester } from '../../../activities/grading/trial-tester.js';
import { judgeOn } from './checkpoint-judge.js';

const EVIDENCE_CHARACTERS = 1500;

interface Order {
  tries: number;
  /** Whether a criterion that waits for a model is a fault, and not only left unchecked. */
  allJudged?: boolean;
}

/** Judges a prepared PRD task's gold, which should get full marks, and its start, which should not. */
export async function checkCriteria(
  context: TrialContext,
  { tries, allJudged }: Order,
  signal: AbortSignal,
): Promise<Soundness> {
  const { task, record, store, settings, deps } = context;
  const tester = await TrialTester.open(context, signal);
  const start = await store.trees.load(record.lastSnapshot!.tree);
  const gold = overlay(start, await store.trees.load(task.assets));
  const judge = async (tree: Tree, criterion: number, model?: string): Promise<Judgment> =>
    (await judgeOn(context, tester, { files: (await tester.guard(tree)).files, criterion, model }, signal)).result;

  const soundness: Soundness = { faults: [], tests: new Map() };
  let unchecked = 0;
  for (const [index, { id }] of task.units.entries()) {
    deps.onProgress(`${task.id}: ${id}`);
    soundness.tests.set(id, POINTS);
    const onGold = [await judge(gold, index, settings.judgeModel)];
    if (!allJudged && awaitsModel(task.prd!.criteria[index]!, onGold[0]!)) {
      unchecked++;
      continue;
    }
    while (onGold.length < tries) onGold.push(await judge(gold, index, settings.judgeModel));
    const fault = faultOn(onGold) ?? ((await judge(start, index)).score === 2 ? TRIVIAL : null);
    if (fault) soundness.faults.push({ unit: id, ...fault });
  }
  if (unchecked > 0)
    deps.onProgress(`${task.id}: not checked, since only a model can judge them: ${unchecked} of its criteria.`);
  return soundness;
}

const TRIVIAL: Fault = {
  kind: 'trivial',
  message: 'it gets full marks before any work is done. Make it test what the PRD asks for.',
};

function awaitsModel({ cases }: Criterion, { score, explanation }: Judgment): boolean {
  return score === null && explanation.endsWith('It needs a model.') && !cases.some((step) => step.missingInput);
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
