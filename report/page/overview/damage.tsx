import type { ReactElement } from 'react';
import { counted } from '../../../traces/figures.js';
import type { Index, IndexedRun } from '../../data/reporter.js';
import { RouteLink } from '../route.js';
import { Capped } from './capped.js';

export function DamagedRuns({ runs }: Index): ReactElement | null {
  const faults = runs.flatMap(({ name, damaged = [] }) => damaged.slice(0, 1).map(({ fault }) => ({ name, fault })));
  if (faults.length === 0) return null;
  return (
    <section className="notice bad overview-title" aria-label="Damaged runs">
      <Capped items={faults} most={3}>
        {({ name, fault }) => (
          <p key={name}>
            <RouteLink to={{ run: name }}>{name}</RouteLink> has a damaged trace, so it is in no comparison. {fault}
          </p>
        )}
      </Capped>
    </section>
  );
}

/** Rates over the other trials would pass for the run's own, so they are only listed. */
export function DamagedRun({ run: { name, trials, damaged = [] } }: { run: IndexedRun }): ReactElement {
  const unreadable = new Set(damaged.map(({ trial }) => trial));
  const sound = trials.filter((trial) => !unreadable.has(trial));
  return (
    <>
      <section className="notice bad overview-title" role="alert">
        <h1>{counted(damaged.length, 'trace')} cannot be read, so this run has no score</h1>
        <Capped items={damaged} most={5}>
          {({ trial, fault }) => <p key={trial}>{fault}</p>}
        </Capped>
      </section>
      {sound.length > 0 && (
        <section className="card" aria-label="The other trials">
          <h2>The other trials</h2>
          <div className="row">
            <Capped items={sound} most={100}>
              {(trial) => (
                <RouteLink key={trial} to={{ run: name, trial }}>
                  {trial}
                </RouteLink>
              )}
            </Capped>
          </div>
        </section>
      )}
    </>
  );
}
