import type { ReactElement } from 'react';
import { counted, percent } from '../../../traces/figures.js';
import type { ComparisonData, RatedRun } from '../../data/comparison.js';
import { RouteLink } from '../route.js';
import { WithData } from '../ui/part.js';
import { Differences, differencesInShort } from './differences.js';
import { Axis, IntervalPlot, intervalText, scaleOver } from './interval.js';
import './overview.css';
import { Protocol } from './protocol.js';

const RATES = scaleOver(0, 1);

export function ComparisonView(): ReactElement {
  return (
    <WithData name="comparison">
      {({ runs, differences, warnings, tables }) => (
        <>
          <header className="overview-title">
            <h1>{counted(runs.length, 'run')} compared</h1>
            <p>{differencesInShort(differences)}</p>
          </header>
          {warnings.length > 0 && (
            <ul className="notice warn overview-warnings" aria-label="Warnings">
              {warnings.map((warning) => (
                <li key={warning}>
                  <strong>Warning:</strong> {warning}
                </li>
              ))}
            </ul>
          )}
          <ResolveRates runs={runs} />
          {differences.length > 0 && <Differences differences={differences} />}
          {tables.map((table) => (
            <TextTable key={table.title} {...table} />
          ))}
        </>
      )}
    </WithData>
  );
}

function ResolveRates({ runs }: { runs: RatedRun[] }): ReactElement {
  // Runs are ranked only among those that measure the same thing, the blind ones first.
  const kindOf = ({ protocol, mode }: RatedRun): string => `${protocol} ${mode}`;
  const ranked = runs.toSorted(
    (a, b) => kindOf(b).localeCompare(kindOf(a)) || (b.resolveRate ?? -1) - (a.resolveRate ?? -1),
  );
  return (
    <section className="card scroll">
      <h2>Resolve rate</h2>
      <table className="overview-table" aria-label="Resolve rate">
        <thead>
          <tr>
            <th>Run</th>
            <th>Protocol</th>
            <th className="overview-number">Tasks</th>
            <th className="overview-number">Resolved</th>
            <th className="overview-number">95% interval</th>
            <td className="overview-plot-cell">
              <Axis scale={RATES} format={percent} />
            </td>
          </tr>
        </thead>
        <tbody>
          {ranked.map(({ run, agent, model, protocol, mode, tasks, resolveRate, resolveInterval }) => (
            <tr key={run}>
              <td>
                <RouteLink to={{ run }}>{run}</RouteLink>{' '}
                <span className="muted">{model ? `${agent} ${model}` : agent}</span>
              </td>
              <td>
                <Protocol protocol={protocol} mode={mode} />
              </td>
              <td className="overview-number">{tasks}</td>
              <td className="overview-number">
                <strong>{percent(resolveRate)}</strong>
              </td>
              <td className="overview-number">{resolveInterval ? intervalText(resolveInterval) : '–'}</td>
              <td className="overview-plot-cell">
                {resolveRate !== null && resolveInterval && (
                  <IntervalPlot
                    scale={RATES}
                    value={resolveRate}
                    interval={resolveInterval}
                    tone={protocol === 'blind' ? 'info' : 'warn'}
                  />
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function TextTable({ title, rows: [heading = [], ...rows] }: ComparisonData['tables'][number]): ReactElement {
  const namesRuns = heading[0] === 'Run';
  return (
    <section className="card scroll">
      <h2>{title}</h2>
      <table aria-label={title}>
        <thead>
          <tr>
            {heading.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>
                  {namesRuns && column === 0 ? <RouteLink to={{ run: cell }}>{cell}</RouteLink> : cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
