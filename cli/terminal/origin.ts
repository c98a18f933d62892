import { counted, oneLine, percent, trialName } from '../../engine/text.js';
import type { RunResult } from '../../traces/results/run-result.js';

const MOST_LISTED = 15;

/** For a fork: where it began, and how often it went wrong as the original did. */
export function forkLines({ trials, summary: { recurrence } }: RunResult): string[] {
  const origin = trials[0]?.forkedFrom;
  if (!origin || !recurrence) return [];
  const of = `of ${counted(recurrence.attempts, 'attempt')}`;
  const lines = [
    ...recurrence.tests.map(({ unit, test, broke }) => `${unit} › ${test} broke again in ${broke} ${of}`),
    ...recurrence.units.map(({ unit, failed }) => `${unit} was left undone again in ${failed} ${of}`),
  ];
  return [
    oneLine(
      `Forked from ${origin.run}, at checkpoint ${origin.checkpoint} of ${trialName(origin.task, origin.attempt)}. Time and cost are the fork's own.`,
      300,
    ),
    ...lines.slice(0, MOST_LISTED).map((line) => `  ${oneLine(line)}`),
    ...(lines.length > MOST_LISTED ? [`  and ${lines.length - MOST_LISTED} more, in result.json`] : []),
  ];
}

export function isolatedLines({ trials, summary }: RunResult): string[] {
  if (!trials.some(({ isolatedUnit }) => isolatedUnit !== undefined)) return [];
  return [
    `Each trial is one unit, begun from its ancestors' gold, so ${percent(summary.resolveRate)} is the share of units that the agent can do alone.`,
    'Set it beside a continuous run of the same tasks with `pawl compare`.',
  ];
}
