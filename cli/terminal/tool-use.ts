import type { GiveUpReason } from '../../dags/steps.js';
import { compact, counted, percent } from '../../engine/text.js';
import type { RunSummary } from '../../traces/results/run-result.js';
import { colours } from './text.js';

const paint = colours(process.stdout);

const GAVE_UP: Record<GiveUpReason, string> = {
  empty: 'the model answered with nothing',
  malformed: "the model's answers were malformed",
  repeated: 'the model repeated itself',
  'no-call': 'the model called no tool',
  turns: 'it ran out of turns',
  context: "the prompt did not fit the model's context",
  corrections: 'its corrections were used up',
};

export function toolUseLines({ toolCallValidity, stallRate, tokensPerResolved, gaveUp }: RunSummary): string[] {
  const calls = [
    toolCallValidity !== null && `${percent(toolCallValidity)} valid`,
    stallRate !== null && `${percent(stallRate)} of trials stalled`,
  ].filter(Boolean);
  return [
    ...(calls.length > 0 ? [`Tool calls: ${calls.join(', ')}.`] : []),
    ...(tokensPerResolved ? [`Tokens for each resolved task: ${compact(Math.round(tokensPerResolved))}.`] : []),
    ...Object.entries(gaveUp).map(
      ([reason, times]) =>
        `${paint.yellow('!')} The agent gave up ${counted(times, 'time')}: ${GAVE_UP[reason as GiveUpReason]}.`,
    ),
  ];
}
