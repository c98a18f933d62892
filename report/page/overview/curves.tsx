import { scaleLinear } from 'd3-scale';
import { useRef, useState, type CSSProperties, type ReactElement } from 'react';
import type { Curve } from '../../../traces/comparison/curves.js';
import { compact, dollars, percent } from '../../../traces/figures.js';
import { useWidth } from '../trial/width.js';

const HEIGHT = 220;
const MARGIN = { top: 10, right: 26, bottom: 24, left: 44 };
const TICK_ROOM = 90;
const COLOURS = 6;
const DASHES = ['none', '7 4', '2 3', '10 3 2 3'];

const SCORES = { unitPassRate: 'Units done', resolveRate: 'Resolved' };
type Score = keyof typeof SCORES;

const AXES: Record<Curve['axis'], { name: string; write: (spent: number) => string }> = {
  seconds: { name: 'agent time', write: (seconds) => `${compact(seconds)} s` },
  tokens: { name: 'tokens', write: compact },
  cost: { name: 'cost', write: dollars },
};

export function Curves({ curves }: { curves: Curve[] }): ReactElement | null {
  const [score, setScore] = useState<Score>('unitPassRate');
  const runs = [...new Set(curves.map(({ run }) => run))];
  if (runs.length === 0) return null;
  const axes = (Object.keys(AXES) as Curve['axis'][]).filter((axis) => curves.some((curve) => curve.axis === axis));
  return (
    <section className="card comparison-curves" aria-label="Score against spending">
      <h2>Score against spending</h2>
      <p className="muted">Each run's score, had every trial been stopped once it had spent this much.</p>
      <label>
        Score{' '}
        <select value={score} onChange={({ target }) => setScore(target.value as Score)}>
          {Object.entries(SCORES).map(([key, name]) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <div className="comparison-charts">
        {axes.map((axis) => (
          <Chart key={axis} {...{ axis, score, runs }} curves={curves.filter((curve) => curve.axis === axis)} />
        ))}
      </div>
      <ul className="comparison-legend" aria-label="Legend">
        {runs.map((run, index) => (
          <li key={run}>
            <svg width={28} height={10} aria-hidden>
              <path d="M0,5H28" style={strokeOf(index)} />
            </svg>{' '}
            {run}
          </li>
        ))}
      </ul>
    </section>
  );
}

interface ChartProps {
  axis: Curve['axis'];
  score: Score;
  /** All the runs, so that each has the same colour in every chart. */
  runs: string[];
  curves: Curve[];
}

function Chart({ axis, score, runs, curves }: ChartProps): ReactElement {
  const frame = useRef<HTMLElement>(null);
  const width = useWidth(frame);
  const { name, write } = AXES[axis];
  const title = `${SCORES[score]} against ${name}`;
  const most = Math.max(...curves.map(({ points }) => points.at(-1)?.spent ?? 0));
  const x = scaleLinear([0, most || 1], [MARGIN.left, Math.max(MARGIN.left, width - MARGIN.right)]);
  const y = scaleLinear([0, 1], [HEIGHT - MARGIN.bottom, MARGIN.top]);
  const pathOf = ({ points }: Curve): string =>
    points.map((point, at) => `${at ? 'H' : 'M'}${x(point.spent)}${at ? 'V' : ','}${y(point[score])}`).join('');
  const endOf = ({ run, points }: Curve): string =>
    `${run}: ${percent(points.at(-1)?.[score] ?? null)} at ${write(points.at(-1)?.spent ?? 0)}`;
  const unknown = runs.filter((run) => !curves.some((curve) => curve.run === run));
  return (
    <figure ref={frame}>
      <figcaption>{title}</figcaption>
      <svg width="100%" height={HEIGHT} role="img" aria-label={`${title}. ${curves.map(endOf).join('; ')}`}>
        {y.ticks(5).map((tick) => (
          <g key={tick}>
            <line x1={x(0)} x2={x(most || 1)} y1={y(tick)} y2={y(tick)} />
            <text x={MARGIN.left - 6} y={y(tick) + 4} textAnchor="end">
              {percent(tick)}
            </text>
          </g>
        ))}
        {x.ticks(Math.max(2, width / TICK_ROOM)).map((tick) => (
          <text key={tick} x={x(tick)} y={HEIGHT - 6} textAnchor="middle">
            {write(tick)}
          </text>
        ))}
        {curves.map((curve) => (
          <g key={curve.run} style={strokeOf(runs.indexOf(curve.run))}>
            <title>{endOf(curve)}</title>
            <path d={pathOf(curve)} />
            {/* Curves often lie on one another, so a ring shows where each ends. */}
            {curve.points.slice(-1).map((end) => (
              <circle key={end.spent} cx={x(end.spent)} cy={y(end[score])} r={4} />
            ))}
          </g>
        ))}
      </svg>
      {unknown.length > 0 && <p className="muted">Unknown for {unknown.join(', ')}.</p>}
    </figure>
  );
}

function strokeOf(run: number): CSSProperties {
  return {
    stroke: `var(--curve-${run % COLOURS})`,
    strokeDasharray: DASHES[Math.floor(run / COLOURS) % DASHES.length],
  };
}
