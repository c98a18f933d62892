import type { ReactElement } from 'react';
import type { Difference } from '../../../traces/comparison/comparison.js';
import { counted } from '../../../traces/figures.js';
import { RouteLink } from '../route.js';
import { Badge, type Tone } from '../ui/marks.js';
import { Axis, IntervalPlot, intervalText, scaleOver, type Scale } from './interval.js';

const METRICS: Record<Difference['metric'], string> = {
  resolveRate: 'resolve rate',
  unitPassRate: 'units done',
  coverage: 'coverage',
  precision: 'precision',
};
const LEAST_REACH = 0.05;

const points = (difference: number): string => `${difference > 0 ? '+' : ''}${Number((100 * difference).toFixed(1))}`;

export function differencesInShort(differences: Difference[]): string {
  if (differences.length === 0) return 'They share no scored task, so nothing can be paired.';
  const clear = differences.filter(({ withinNoise }) => !withinNoise);
  if (clear.length === 0) return 'Every difference is within noise: these results do not show that one run is better.';
  const fair = clear.filter(({ mixed }) => !mixed);
  if (fair.length === 0)
    return 'The only differences beyond noise are between runs that do not measure the same thing.';
  const { a, b, metric, difference } = fair.toSorted((a, b) => Math.abs(b.difference) - Math.abs(a.difference))[0]!;
  const [ahead, behind] = difference > 0 ? [b, a] : [a, b];
  const lead = `${ahead} is ahead of ${behind} in ${METRICS[metric]} (${points(Math.abs(difference))} points)`;
  return `${counted(fair.length, 'difference')} between like runs ${fair.length === 1 ? 'is' : 'are'} beyond noise. The largest: ${lead}.`;
}

export function Differences({ differences }: { differences: Difference[] }): ReactElement {
  const reach = differences.reduce((most, { interval: [low, high] }) => Math.max(most, -low, high), LEAST_REACH);
  const scale = scaleOver(-reach, reach);
  return (
    <section className="card">
      <h2>Paired differences</h2>
      <p className="muted">
        In percentage points, over the tasks that both runs scored. “Within noise” means that chance could explain it,
        or that too few tasks differ to tell.
      </p>
      <div className="overview-long">
        <table className="overview-table" aria-label="Paired differences">
          <thead>
            <tr>
              <th>Runs</th>
              <th>Metric</th>
              <th>Verdict</th>
              {['Tasks', 'p', 'Points', '95% interval'].map((name) => (
                <th key={name} className="overview-number">
                  {name}
                </th>
              ))}
              <td className="overview-plot-cell">
                <Axis scale={scale} format={points} />
              </td>
            </tr>
          </thead>
          <tbody>
            {differences
              .toSorted((a, b) => Number(a.withinNoise) - Number(b.withinNoise))
              .map((pair) => (
                <Row key={JSON.stringify([pair.a, pair.b, pair.metric])} {...pair} scale={scale} />
              ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Row({ scale, ...pair }: Difference & { scale: Scale }): ReactElement {
  const { a, b, metric, tasks, p, difference, interval, mixed } = pair;
  const { word, sign, tone } = verdictOf(pair);
  return (
    <tr>
      <td className="overview-line">
        <RouteLink to={{ run: b }}>{b}</RouteLink>
        <br />
        <span className="muted">against</span> <RouteLink to={{ run: a }}>{a}</RouteLink>
      </td>
      <td className="overview-line">{METRICS[metric]}</td>
      <td>
        <Badge tone={tone} sign={sign}>
          {word}
        </Badge>{' '}
        {mixed && (
          <Badge tone="warn" sign="!">
            mixes {mixed}
          </Badge>
        )}
      </td>
      <td className="overview-number">{tasks}</td>
      <td className="overview-number">{p < 0.001 ? '<0.001' : p.toFixed(3)}</td>
      <td className="overview-number">
        <strong>{points(difference)}</strong>
      </td>
      <td className="overview-number">{intervalText(interval, points)}</td>
      <td className="overview-plot-cell">
        <IntervalPlot scale={scale} value={difference} interval={interval} tone={tone} />
      </td>
    </tr>
  );
}

function verdictOf({ withinNoise, difference }: Difference): { word: string; sign: string; tone: Tone } {
  if (withinNoise) return { word: 'within noise', sign: '≈', tone: 'quiet' };
  return difference > 0 ? { word: 'better', sign: '▲', tone: 'good' } : { word: 'worse', sign: '▼', tone: 'bad' };
}
