import type { ReactElement } from 'react';
import { counted } from '../../../traces/figures.js';
import type { Recurrence } from '../../../traces/results/recurrence.js';
import type { TrialResult } from '../../../traces/results/trial-result.js';
import { Capped } from '../overview/capped.js';
import { RouteLink } from '../route.js';
import { useRunInFolder } from '../runs.js';
import { Badge, MARKS } from './marks.js';

interface Props {
  origin: NonNullable<TrialResult['forkedFrom']>;
  recurrence: Recurrence | undefined;
}

/** Where a fork began, and how often it went wrong as the original did. */
export function ForkOrigin({ origin: { run, task, attempt, checkpoint, startsAt }, recurrence }: Props): ReactElement {
  const trial = `${task}/${attempt}`;
  const original = useRunInFolder(run);
  const place = `checkpoint ${checkpoint} of ${trial} in ${run}`;
  return (
    <section className="card" aria-label="The fork’s origin">
      <p>
        <strong>Forked</strong> from{' '}
        {original?.trials.includes(trial) ? (
          <RouteLink to={{ run: original.name, trial, checkpoint: String(checkpoint) }}>{place}</RouteLink>
        ) : (
          place
        )}
        . Checkpoints up to {startsAt} here are the original’s. Time and cost are the fork’s own.
      </p>
      {recurrence && recurrence.attempts > 0 && <Recurrences {...recurrence} />}
    </section>
  );
}

function Recurrences({ attempts, tests, units }: Recurrence): ReactElement {
  const failures = [
    ...tests.map(({ unit, test, broke }) => ({ what: `The original broke ${unit}: ${test}`, times: broke })),
    ...units.map(({ unit, failed }) => ({ what: `The original left ${unit} undone`, times: failed })),
  ];
  if (failures.length === 0) return <p className="muted">The original had no failure that could recur.</p>;
  const inWords = (times: number): string =>
    attempts > 1 ? `again in ${times} of ${counted(attempts, 'attempt')}` : times > 0 ? 'again' : 'not again';
  return (
    <Capped items={failures.sort((a, b) => b.times - a.times)} most={5}>
      {({ what, times }) => (
        <p key={what}>
          <Badge {...MARKS[times === 0 ? 'done' : times < attempts ? 'flaky' : 'regressed']}>{inWords(times)}</Badge>{' '}
          {what}
        </p>
      )}
    </Capped>
  );
}
