import type { ReactElement } from 'react';
import type { Difference } from '../../../traces/comparison/comparison.js';
import type { IsolationGap } from '../../../traces/comparison/isolation-gap.js';
import {
  isBetter,
  METRIC_NAMES,
  NO_INTERVAL,
  points,
  pText,
  SIGNIFICANCE,
  TEST_NOTE,
  verdictOf,
} from '../../../traces/comparison/words.js';
import { counted, percent } from '../../../traces/figures.js';
import { RouteLink } from '../route.js';
import { Badge, type Tone } from '../ui/marks.js';
import { Axis, IntervalPlot, intervalText, scaleOver, type Scale } from './interval.js';

const LEAST_REACH = 0.05;

const tick = (difference: number): string => points(difference).replace(/\.0$/, '');

export function differencesInShort(differences: Difference[]): string {
  if (differences.length === 0) return 'They share no scored task, so nothing can be paired.';
  if (differences.every(({ withinNoise }) => withinNoise))
    return 'Every difference is within noise: these results do not show that one run is better.';
  const clear = differences.filter(({ pHolm }) => pHolm < SIGNIFICANCE);
  if (clear.length === 0)
    return `No difference is beyond noise once p is adjusted for ${counted(differences.length, 'test')}.`;
  const fair = clear.filter(({ mixed }) => !mixed);
  if (fair.length === 0)
    return 'The only differences beyond noise are between runs that do not measure the same thing.';
  const largest = fair.reduce((most, next) => (Math.abs(next.difference) > Math.abs(most.difference) ? next : most));
  const { a, b, metric, difference } = largest;
  const [ahead, behind] = isBetter(largest) ? [b, a] : [a, b];
  const lead = `${ahead} is ahead of ${behind} in ${METRIC_NAMES[metric]} (by ${tick(Math.abs(difference)).slice(1)} points)`;
  return `${counted(fair.length, 'difference')} between like runs ${fair.length === 1 ? 'is' : 'are'} beyond noise. The largest: ${lead}.`;
}

export function gapInShort(gap: IsolationGap): string {
  const { isolated, continuous, units, alone, inLongRun, difference, withinNoise, blocked, over } = gap;
  const shares = `${percent(alone)} were resolved alone (${isolated}), and ${percent(inLongRun)} in the long run (${continuous})`;
  return [
    `Of ${counted(units, 'unit')}, ${shares}: a gap of ${tick(difference)} points${withinNoise ? ', which is within noise' : ''}.`,
    blocked > 0 && `${percent(blocked)} of the units were never tested in the long run, since a prerequisite failed.`,
    over === 'units' && !withinNoise && 'With so few tasks the test is over units, and may be too sure.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function Differences({ differences }: { differences: Difference[] }): ReactElement {
  const reach = differences
    .flatMap(({ difference, interval, intervalSupported }) =>
      intervalSupported ? [difference, ...interval] : [difference],
    )
    .reduce((most, value) => Math.max(most, Math.abs(value)), LEAST_REACH);
  const scale = scaleOver(-reach, reach);
  return (
    <section className="card">
      <h2>Paired differences</h2>
      <p className="muted">In percentage points, over the tasks that both runs scored. {TEST_NOTE}</p>
      <div className="overview-long">
        <table className="overview-table" aria-label="Paired differences">
          <thead>
            <tr>
              <th>Runs</th>
              <th>Metric</th>
              <th>Verdict</th>
              {['Tasks', 'p', 'Holm p', 'Difference', '95% interval'].map((name) => (
                <th key={name} className="overview-number">
                  {name}
                </th>
              ))}
              <td className="overview-plot-cell">
                <Axis scale={scale} format={tick} />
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
  const { a, b, metric, tasks, p, pHolm, difference, interval, intervalSupported, mixed } = pair;
  const { sign, tone } = markOf(pair);
  return (
    <tr>
      <td className="overview-line">
        <RouteLink to={{ run: b }}>{b}</RouteLink>
        <br />
        <span className="muted">against</span> <RouteLink to={{ run: a }}>{a}</RouteLink>
      </td>
      <td className="overview-line">{METRIC_NAMES[metric]}</td>
      <td>
        <Badge tone={tone} sign={sign}>
          {verdictOf(pair)}
        </Badge>{' '}
        {mixed && (
          <Badge tone="warn" sign="!">
            mixes {mixed}
          </Badge>
        )}
      </td>
      <td className="overview-number">{tasks}</td>
      <td className="overview-number">{pText(p)}</td>
      <td className="overview-number">{pText(pHolm)}</td>
      <td className="overview-number">
        <strong>{points(difference)}</strong>
      </td>
      <td className="overview-number">{intervalSupported ? intervalText(interval, points) : NO_INTERVAL}</td>
      <td className="overview-plot-cell">
        <IntervalPlot scale={scale} value={difference} interval={intervalSupported ? interval : null} tone={tone} />
      </td>
    </tr>
  );
}

function markOf(pair: Difference): { sign: string; tone: Tone } {
  if (pair.pHolm >= SIGNIFICANCE) return { sign: '≈', tone: 'quiet' };
  return { sign: pair.difference > 0 ? '▲' : '▼', tone: isBetter(pair) ? 'good' : 'bad' };
}
