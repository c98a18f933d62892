import { counted, dollars, percent, oneLine } from '../../engine/text.js';
import type { CriterionResult, JudgeResult, Share } from '../../procedures/judge/result.js';
import { table, type Colours } from '../terminal/text.js';

export function judgeLines(result: JudgeResult, colours: Colours): string[] {
  const { criteria, score, points, maxPoints, unjudged, agreement, alignment, modelCalls, cost } = result;
  const share = ({ rate, count, of }: Share, what: string): string => `${percent(rate)}: ${count} of ${of} ${what}`;
  const advice = result.model ? '' : ' --model MODEL judges what no rule settles.';
  const rows = [
    ['Score', score === null ? 'none: no criterion was judged' : `${percent(score)}: ${points} of ${maxPoints} points`],
    unjudged > 0 && ['Unjudged', `${unjudged} of ${criteria.length} criteria, which earn no points.${advice}`],
    agreement && ['Agreement', share(agreement, `judged criteria had one score in all ${result.repeat} passes`)],
    alignment && ['Alignment', share(alignment, 'labelled criteria have the score of their label')],
    modelCalls > 0 && ['Model', `${counted(modelCalls, 'call')}${cost === null ? '' : `, ${dollars(cost)}`}`],
    !result.finished && ['Unfinished', 'these figures are of a judging that has not reached its end'],
  ].filter((row) => Array.isArray(row));
  return [...criteria.flatMap((criterion) => criterionLines(criterion, colours)), '', ...table(rows)];
}

function criterionLines(criterion: CriterionResult, { green, yellow, red, dim }: Colours): string[] {
  const { metric, score, by, explanation, scores, label } = criterion;
  const mark = score === null ? dim('unjudged') : [red, yellow, green][score]!(`${score} ${by}`.padEnd(8));
  const remarks = [
    new Set(scores).size > 1 && `passes: ${scores.map((each) => each ?? '–').join(' ')}`,
    label !== null && label !== score && `label: ${label}`,
  ].filter(Boolean);
  const head = `${mark}  ${oneLine(metric)}${remarks.length > 0 ? `  (${remarks.join('; ')})` : ''}`;
  return score === 2 ? [head] : [head, dim(`          ${oneLine(explanation, 300)}`)];
}
