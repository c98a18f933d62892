import type { ReactElement } from 'react';
import { counted } from '../../../traces/figures.js';
import type { FailureCause, RunData } from '../../data/run.js';
import { ShareBar } from './interval.js';

const MEANINGS: Record<FailureCause, string> = {
  infrastructure: 'the trial ended in an error',
  unjudged: 'the judge could give it no score',
  state: 'it was done, and then broke',
  blocked: 'a unit that it needs fails',
  plan: 'the plan missed it, or what it needs',
  loop: 'the agent stopped before claiming it',
  implementation: 'it was attempted, and does not pass',
};

export function Causes({ causes }: Pick<RunData, 'causes'>): ReactElement {
  const total = causes.reduce((sum, { units }) => sum + units, 0);
  return (
    <section className="card" aria-label="Causes">
      <h2>
        Why {counted(total, 'unit')} {total === 1 ? 'is' : 'are'} not done
      </h2>
      <table className="overview-table">
        <tbody>
          {causes.map(({ cause, units, trials }) => (
            <tr key={cause}>
              <td>
                <strong>{cause}</strong> <span className="muted">{MEANINGS[cause]}</span>
              </td>
              <td className="overview-share-cell">
                <ShareBar rate={units / total} />
              </td>
              <td className="overview-number">
                {counted(units, 'unit')} <span className="muted">in {counted(trials, 'trial')}</span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted small">Causes come from rules over the trace, and are no proof.</p>
    </section>
  );
}
