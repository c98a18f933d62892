import type { ReactElement } from 'react';
import type { RunSummary } from '../../../traces/results/run-result.js';
import { Badge } from '../ui/marks.js';

type Kind = Pick<RunSummary, 'protocol' | 'mode'>;

export function Protocol({ protocol, mode }: Kind): ReactElement {
  return (
    <Badge tone={protocol === 'blind' ? 'info' : 'warn'}>{mode === 'static' ? `${protocol}, static` : protocol}</Badge>
  );
}

export function protocolMeaning({ protocol, mode }: Kind): string {
  if (mode === 'static') return "Each round began from another agent's code.";
  return `The agent had ${protocol === 'blind' ? 'no ' : ''}help from the hidden tests.`;
}
