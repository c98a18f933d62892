import type { ReactElement } from 'react';
import type { Unscored } from '../../data/run.js';
import { RouteLink } from '../route.js';
import { useUnfinished } from '../runs.js';
import { Log } from '../ui/log.js';
import { OutcomeMark } from '../ui/outcome.js';
import { Capped } from './capped.js';

export function UnscoredTrials({ run, groups }: { run: string; groups: Unscored[] }): ReactElement {
  const { state, advice } = useUnfinished(run);
  return (
    <section className="card" aria-label="In no rate">
      <h2>Errors and unfinished trials, which are in no rate</h2>
      <Capped items={groups} most={3}>
        {({ outcome, message, trials }) => (
          <div className="overview-title overview-unscored" key={trials[0]}>
            <div className="row">
              <OutcomeMark run={run} outcome={outcome} />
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
                The run {state}. {advice}
              </p>
            )}
          </div>
        )}
      </Capped>
    </section>
  );
}
