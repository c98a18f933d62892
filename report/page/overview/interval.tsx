// These drawings only repeat figures that stand beside them, so screen readers skip them.
import { scaleLinear, type ScaleLinear } from 'd3-scale';
import type { ReactElement } from 'react';
import type { Interval } from '../../../dags/statistics.js';
import { percent } from '../../../traces/figures.js';
import type { Tone } from '../ui/marks.js';

const TICKS = 5;

/** From a value to a percentage of the drawing's width. */
export type Scale = ScaleLinear<number, number>;

export function scaleOver(low: number, high: number): Scale {
  return scaleLinear([low, high], [0, 100]).nice(TICKS);
}

export function intervalText(interval: Interval, format: (value: number) => string = percent): string {
  return interval.map((value) => format(value)).join(' to ');
}

export function Axis({ scale, format }: { scale: Scale; format: (value: number) => string }): ReactElement {
  return (
    <svg className="overview-plot" height={18} aria-hidden>
      {scale.ticks(TICKS).map((tick) => (
        <text key={tick} x={`${scale(tick)}%`} y={13} textAnchor="middle">
          {format(tick)}
        </text>
      ))}
    </svg>
  );
}

interface Props {
  scale: Scale;
  value: number;
  /** With none, the value is drawn alone. */
  interval: Interval | null;
  tone: Tone;
}

export function IntervalPlot({ scale, value, interval, tone }: Props): ReactElement {
  const x = (value: number): string => `${scale(value)}%`;
  return (
    <svg className={`overview-plot ${tone}`} height={32} aria-hidden>
      {scale.ticks(TICKS).map((tick) => (
        <line key={tick} className={tick === 0 ? 'zero' : 'rule'} x1={x(tick)} x2={x(tick)} y2={32} />
      ))}
      {interval && <line x1={x(interval[0])} x2={x(interval[1])} y1={16} y2={16} />}
      {interval?.map((end, side) => (
        <line key={side} x1={x(end)} x2={x(end)} y1={11} y2={21} />
      ))}
      <circle cx={x(value)} cy={16} r={5} />
    </svg>
  );
}

export function ShareBar({ rate }: { rate: number }): ReactElement {
  return (
    <span className="overview-share" aria-hidden>
      <span style={{ width: `${100 * rate}%` }} />
    </span>
  );
}
