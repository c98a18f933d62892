import type { ReactElement } from 'react';
import type { Unscored } from '../../data/run.js';
import { RouteLink } from '../route.js';
import { Log } from '../ui/log.js';
import { Mark } from '../ui/marks.js';
import { Capped } from './capped.js';

export function UnscoredTrials({ run, groups }: { run: string; groups: Unscored[] }): ReactElement {
  return (
    <section className="card" aria-label="In no rate">
      <h2>Errors and unfinished trials, which are in no rate</h2>
      <Capped items={groups} most={3}>
        {({ outcome, message, trials }) => (
          <div className="overview-title overview-unscored" key={trials[0]}>
            <div className="row">
              <Mark of={outcome} />
              <Capped items={trials} most={8}>
                {(trial) => (
                  <RouteLink key={trial} to={{ run, trial }}>
                    {trial}
                  </RouteLink>
                )}
              </Capped>
            </div>
            {message && <Log run={run} excerpt={message} label={`The error of ${trials[0]}`} />}
            {outcome === 'unfinished' && (
              <p className="muted">
                Still going, or interrupted. <code>pawl resume</code> continues an interrupted run.
              </p>
            )}
          </div>
        )}
      </Capped>
    </section>
  );
}
