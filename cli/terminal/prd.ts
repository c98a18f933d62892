import { percent, listed, oneLine, trialName } from '../../engine/text.js';
import type { PrdResult } from '../../formats/prd/result.js';
import type { RunResult } from '../../traces/results/run-result.js';

/** Each PRD trial's score, and all that a reader must know beside it. */
export function prdLines({ trials }: Pick<RunResult, 'trials'>): string[] {
  return trials.flatMap(({ task, attempt, outcome, prd }) => {
    if (!prd || outcome === 'error') return [];
    const whose = trials.length > 1 ? ` of ${oneLine(trialName(task, attempt))}` : '';
    const { newlyBroken, unjudged, criteria, judgeModel } = prd;
    const fix = judgeModel ? 'Their logs say why.' : 'A --judge-model judges what no rule settles.';
    return [
      `PRD score${whose}: ${progressOf(prd)}.`,
      ...(newlyBroken.length > 0 ? [`  Broken by debugging: ${listed(newlyBroken)}`] : []),
      ...(unjudged > 0 ? [`  ${unjudged} of ${criteria.length} unjudged, so the score is a lower bound. ${fix}`] : []),
    ];
  });
}

function progressOf({ score, scores, gain }: PrdResult): string {
  const developed = `${percent(scores[0]!)} after developing`;
  if (gain === null) return developed;
  return `${developed}, ${percent(score)} after debugging (gain ${gain < 0 ? '-' : '+'}${percent(Math.abs(gain))})`;
}
