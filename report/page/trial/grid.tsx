import { useEffect, useMemo, useRef, useState } from 'react';
import type { KeyboardEvent, MouseEvent, ReactElement } from 'react';
import type { TrialUnit } from '../../data/trial.js';
import { navigate } from '../route.js';
import { useTheme } from '../ui/theme.js';
import { GridGeometry } from './grid-geometry.js';
import { paintGrid, SIGNS } from './grid-paint.js';
import { momentInWords, standingAt, toRegression, type MomentProps } from './standing.js';
import { useWidth } from './width.js';

export function Grid({ data, route, at }: MomentProps): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const width = useWidth(frame);
  const theme = useTheme();
  const grid = useMemo(() => new GridGeometry(data, width), [data, width]);
  useEffect(() => void (width > 0 && paintGrid(canvas.current!, grid)), [grid, width, theme]);
  const [pointed, setPointed] = useState<ReturnType<GridGeometry['find']>>();

  const row = route.unit === undefined ? undefined : grid.rowOf.get(route.unit);
  const pick = (checkpoint: number, unit = route.unit): void => {
    const within = Math.max(0, Math.min(data.rounds.length - 1, checkpoint));
    navigate({ ...route, checkpoint: String(within), unit }, { replace: true });
  };
  const under = ({ nativeEvent: { offsetX, offsetY } }: MouseEvent): ReturnType<GridGeometry['find']> =>
    grid.find(offsetX, offsetY);
  const onClick = (event: MouseEvent): void => {
    const found = under(event);
    if (found.regression >= 0) navigate(toRegression(route, found.regression));
    else pick(found.at ?? at, found.unit?.id);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const here = data.regressions.findIndex(({ unit, brokeAt }) => brokeAt === at && unit === (route.unit ?? unit));
    const next = (): void => {
      const isLater = ({ unit, brokeAt }: { unit: string; brokeAt: number }): boolean =>
        brokeAt > at || (brokeAt === at && grid.rowOf.get(unit)! > (row ?? -1));
      const found = data.regressions.find(isLater) ?? data.regressions[0];
      if (found) pick(found.brokeAt, found.unit);
    };
    const actions: Record<string, () => void> = {
      ArrowLeft: () => pick(at - 1),
      ArrowRight: () => pick(at + 1),
      ArrowUp: () => pick(at, grid.rows[(row ?? 1) - 1]?.id),
      ArrowDown: () => pick(at, grid.rows[(row ?? -1) + 1]?.id),
      Home: () => pick(0),
      End: () => pick(Infinity),
      Enter: () => void (here >= 0 && navigate(toRegression(route, here))),
      n: next,
    };
    const action = actions[event.key === 'N' ? 'n' : event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    setPointed(undefined);
    action();
  };

  const cellInWords = (at: number, unit: TrialUnit | undefined): string =>
    momentInWords(data, at) + (unit ? `: ${unit.id} is ${standingAt(unit, at).state}` : '');
  const regression = data.regressions[pointed?.regression ?? -1];
  return (
    <section className="card">
      <div className="row">
        <h2>Units × checkpoints</h2>
        <span className="muted small trial-readout" aria-live="polite">
          {regression
            ? `Open the regression of ${regression.unit}: ${regression.test}`
            : cellInWords(pointed?.at ?? at, pointed ? pointed.unit : grid.rows[row ?? -1])}
        </span>
      </div>
      <div className="trial-grid" ref={frame}>
        <canvas
          ref={canvas}
          style={{ height: grid.height, cursor: regression ? 'pointer' : 'crosshair' }}
          tabIndex={0}
          role="application"
          aria-label="Units by checkpoints"
          aria-describedby="grid-keys"
          onClick={onClick}
          onKeyDown={onKeyDown}
          onMouseMove={(event) => setPointed(under(event))}
          onMouseLeave={() => setPointed(undefined)}
        />
        <i
          style={{
            left: grid.x(at),
            width: grid.columnWidth,
            top: grid.top,
            height: grid.y(grid.rows.length) - grid.top,
          }}
        />
        {row !== undefined && (
          <i style={{ left: 0, width: grid.x(data.rounds.length), top: grid.y(row), height: grid.rowHeight }} />
        )}
      </div>
      <Legend />
    </section>
  );
}

function Legend(): ReactElement {
  return (
    <>
      <ul className="row small trial-legend" aria-label="Legend">
        {['done', 'regressed', 'flaky', 'ready', 'sealed'].map((state) => (
          <li key={state}>
            <i className={`trial-swatch is-${state}`} /> {state}
          </li>
        ))}
        <li>
          <b className="trial-cross">✗</b> regression (click to open)
        </li>
        <li>{SIGNS.claim} claim</li>
        <li>│ new round</li>
        <li>{SIGNS.compaction} compaction</li>
        <li>{SIGNS.rollback} rollback (undone work is faded)</li>
      </ul>
      <p className="muted small" id="grid-keys">
        Click a cell, or use the arrow keys. N goes to the next regression, and Enter opens it.
      </p>
    </>
  );
}
