import type { ReactElement } from 'react';
import type { Outcome } from '../../../traces/results/trial-result.js';
import { useUnfinished } from '../runs.js';
import { Badge, Mark } from './marks.js';

/** A trace does not tell a running trial from an interrupted one, but its run's folder does. */
export function OutcomeMark({ run, outcome }: { run: string; outcome: Outcome }): ReactElement {
  const unfinished = useUnfinished(run);
  return outcome === 'unfinished' ? <Badge {...unfinished}>{unfinished.word}</Badge> : <Mark of={outcome} />;
}
