import { memo, useEffect, useMemo, useRef, type ReactElement } from 'react';
import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { compact, dollars } from '../../../traces/figures.js';
import type { Clock } from '../../data/trial-moments.js';
import type { TrialData } from '../../data/trial.js';
import { colour, useTheme } from '../ui/theme.js';
import { useWidth } from './width.js';
import { secondsInWords } from './words.js';

const HEIGHT = 190;
const CLOCKS: Record<Clock, string> = { elapsed: 'Time', agent: 'Agent time', checkpoint: 'Checkpoint' };
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
const TIME_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400, 864_000];

interface Series {
  title: string;
  tone: string;
  times: number[];
  values: number[];
  write: (value: number) => string;
  isWhole: boolean;
  most?: number;
}

export const Charts = memo(function Charts({ data }: { data: TrialData }): ReactElement {
  const all = useMemo(() => seriesOf(data), [data]);
  const end = Math.max(...all.map(({ times }) => times.at(-1)!));
  return (
    <div className="trial-charts">
      {all.map((series) => (
        <Chart key={series.title} series={series} clock={data.clock} end={end} />
      ))}
    </div>
  );
});

/** What was not measured is left out. */
function seriesOf({ times, done, undone, units, spending, result }: TrialData): Series[] {
  const dropped = new Set(undone);
  const kept = (values: number[]): number[] => values.filter((_, at) => !dropped.has(at));
  const most = units.filter(({ tested }) => tested).length;
  const spent = { times: [0, ...spending.times] };
  const all: Series[] = [
    {
      title: result.implementation ? 'Items merged' : 'Units done',
      tone: 'good',
      times: kept(times),
      values: kept(done),
      write: compact,
      isWhole: true,
      most,
    },
    { title: 'Tokens', tone: 'info', ...spent, values: [0, ...spending.tokens], write: compact, isWhole: true },
  ];
  if (result.metrics.usage.cost)
    all.push({ title: 'Cost', tone: 'warn', ...spent, values: [0, ...spending.cost], write: dollars, isWhole: false });
  return all.filter(({ times }) => times.length > 1);
}

function Chart({ series, clock, end }: { series: Series; clock: Clock; end: number }): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const theme = useTheme();
  useEffect(() => {
    if (width === 0) return;
    const chart = new UPlot(optionsOf(series, clock, end, width), [series.times, series.values], frame.current!);
    return () => chart.destroy();
  }, [series, clock, end, width, theme]);
  const { title, values, write } = series;
  return (
    <section className="card">
      <h2>{title} over time</h2>
      <div ref={frame} role="img" aria-label={`${title}: from ${write(values[0]!)} to ${write(values.at(-1)!)}`} />
    </section>
  );
}

function optionsOf(series: Series, clock: Clock, end: number, width: number): UPlot.Options {
  const { title, tone, values, write, isWhole, most = values.at(-1)! } = series;
  const when = clock === 'checkpoint' ? String : secondsInWords;
  const axis = (write: (value: number) => string): UPlot.Axis => ({
    stroke: colour('muted'),
    grid: { stroke: colour('line'), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map((tick) => write(tick)),
  });
  const legend = (write: (value: number) => string) => (_: UPlot, value: number | null) =>
    value === null ? '–' : write(value);
  return {
    width,
    height: HEIGHT,
    cursor: { y: false, drag: { x: false } },
    scales: { x: { time: false, range: [0, end || 1] }, y: { range: [0, most * 1.05 || 1] } },
    axes: [
      { ...axis(when), size: 28, space: 70, incrs: clock === 'checkpoint' ? WHOLE_STEPS : TIME_STEPS },
      { ...axis(write), size: 62, ...(isWhole && { incrs: WHOLE_STEPS }) },
    ],
    series: [
      { label: CLOCKS[clock], value: legend(when) },
      {
        label: title,
        value: legend(write),
        stroke: colour(tone),
        fill: `${colour(tone)}22`,
        width: 2,
        paths: UPlot.paths.stepped!({ align: 1 }),
      },
    ],
  };
}
