import type { ReactElement } from 'react';
import { groupBy } from '../../../dags/collections.js';
import type { TrialTableRow } from '../../data/run.js';
import { RouteLink } from '../route.js';
import { Badge, MARKS } from '../ui/marks.js';
import { Capped } from './capped.js';

const isDone = ({ outcome }: TrialTableRow): boolean => outcome === 'resolved';

/** An isolated run's trials, by the task and the layer that their units are from. */
export function IsolatedUnits({ run, rows }: { run: string; rows: TrialTableRow[] }): ReactElement {
  const layerOf = ({ isolatedLayer = 0 }: TrialTableRow): number => isolatedLayer;
  const sorted = rows.toSorted((a, b) => layerOf(a) - layerOf(b) || Number(isDone(a)) - Number(isDone(b)));
  return (
    <section className="card" aria-label="Units alone">
      <h2>Units alone, by layer</h2>
      <Capped items={[...groupBy(sorted, ({ isolatedFrom }) => isolatedFrom)]} most={3}>
        {([task, own]) => (
          <table key={task} aria-label={task}>
            <thead>
              <tr>
                <th className="overview-number">Layer</th>
                <th className="overview-number">Done</th>
                <th className="overview-wide">Units of {task}</th>
              </tr>
            </thead>
            <tbody>
              {[...groupBy(own, layerOf)].map(([layer, trials]) => (
                <tr key={layer}>
                  <td className="overview-number">{layer}</td>
                  <td className="overview-number">
                    {trials.filter(isDone).length} of {trials.length}
                  </td>
                  <td>
                    <div className="row">
                      {trials.map(({ trial, outcome, isolatedUnit }) => (
                        <RouteLink key={trial} to={{ run, trial }} aria-label={`${trial}: ${outcome}`}>
                          <Badge {...MARKS[outcome]}>{isolatedUnit}</Badge>
                        </RouteLink>
                      ))}
                    </div>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Capped>
    </section>
  );
}
