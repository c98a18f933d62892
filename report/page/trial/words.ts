import type { Stop } from '../../../dags/steps.js';
import type { Explanation } from '../../../traces/results/causes.js';
import { counted } from '../../../traces/figures.js';
import type { TrialData } from '../../data/trial.js';

const STOPS: Record<Stop, string> = {
  claimed: 'It stopped because the agent had claimed every requirement',
  resolved: 'It stopped because every tested unit passed',
  time: 'It stopped because the agent’s time ran out',
  budget: 'It stopped because its budget of steps, tokens or cost was spent',
  stalled: 'It stopped because the agent went rounds on end without a change or a claim',
  rounds: 'It stopped because the agent had used all its rounds',
  cancelled: 'It was cancelled',
  error: 'It ended in an error, so it counts in no rate',
  finished: 'It ran to its end',
};

export function whyItStopped(
  { result: { stop, outcome, unknown, metrics }, units }: TrialData,
  unfinished: { state: string; advice: string },
): string {
  if (unknown?.includes('stop') && outcome !== 'error')
    return 'It was imported, and its files do not say why it stopped.';
  if (stop === null) {
    const place = metrics.rounds ? `in round ${metrics.rounds}` : 'before its first round';
    return `It ${unfinished.state}, ${place}. ${unfinished.advice}`;
  }
  if (outcome === 'error') return `${STOPS.error}.`;
  const left = units.filter(({ why }) => why).length;
  if (outcome !== 'unresolved' || left === 0) return `${STOPS[stop]}.`;
  return `${STOPS[stop]}, ${stop === 'claimed' ? 'but' : 'and'} ${counted(left, 'unit')} ${left === 1 ? 'does' : 'do'} not pass.`;
}

export function causeInWords({ cause, evidence }: Explanation): string {
  switch (cause) {
    case 'infrastructure':
      return 'The trial ended in an error.';
    case 'unjudged':
      return `The judge gave it no score. ${evidence.reason}`;
    case 'state':
      return `It passed, then broke at checkpoint ${evidence.checkpoint}, in round ${evidence.round}.`;
    case 'blocked':
      return evidence.blockedBy.length > 0
        ? `It waits for ${evidence.blockedBy.join(', ')}.`
        : 'It is not released yet.';
    case 'plan':
      return 'missingNode' in evidence
        ? 'The agent’s plan leaves it out.'
        : `It was claimed before ${evidence.missingEdge.from}, which it needs.`;
    case 'loop':
      return 'The agent has not claimed it.';
    case 'implementation':
      return 'The agent claimed it, but it fails.';
  }
}

export function secondsInWords(seconds: number): string {
  if (seconds < 59.95) return `${Number(seconds.toFixed(1))}s`;
  const whole = Math.round(seconds);
  const [large, small, units] = whole < 3600 ? [whole / 60, whole % 60, 'ms'] : [whole / 3600, (whole / 60) % 60, 'hm'];
  return `${Math.floor(large)}${units[0]}${small >= 1 ? ` ${Math.floor(small)}${units[1]}` : ''}`;
}
