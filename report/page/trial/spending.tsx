import type { ReactElement } from 'react';
import { compact, counted, dollars } from '../../../traces/figures.js';
import { knownCost } from '../../../traces/results/usage.js';
import type { TrialData } from '../../data/trial.js';
import { Figure } from '../ui/marks.js';
import { secondsInWords } from './words.js';

/** A trial's figures for time, tokens and cost. */
export function Spending({ metrics: { agentTimeMs, usage } }: Pick<TrialData['result'], 'metrics'>): ReactElement {
  const cost = knownCost(usage);
  const tokens = (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0);
  return (
    <>
      {agentTimeMs !== null && <Figure label="Agent time" value={secondsInWords(agentTimeMs / 1000)} />}
      {tokens > 0 && (
        <Figure
          label="Tokens"
          value={compact(tokens)}
          note={usage.steps !== null && counted(usage.steps, 'model call')}
        />
      )}
      <Figure label="Cost" value={cost === null ? 'unknown' : dollars(cost)} />
    </>
  );
}
