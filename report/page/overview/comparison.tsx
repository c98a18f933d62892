import type { ReactElement } from 'react';
import { counted, percent } from '../../../traces/figures.js';
import type { RatedRun, TableData } from '../../data/comparison.js';
import { RouteLink } from '../route.js';
import { WithData } from '../ui/part.js';
import './comparison.css';
import { Curves } from './curves.js';
import { Differences, differencesInShort, gapInShort } from './differences.js';
import { Axis, IntervalPlot, intervalText, scaleOver } from './interval.js';
import './overview.css';
import { Protocol } from './protocol.js';

const RATES = scaleOver(0, 1);
const MOST_GAPS_TOLD = 3;

export function ComparisonView(): ReactElement {
  return (
    <WithData name="comparison">
      {({ runs, differences, isolationGaps, curves, warnings, tables }) => (
        <>
          <header className="overview-title">
            <h1>{counted(runs.length, 'run')} compared</h1>
            {(differences.length > 0 || isolationGaps.length === 0) && <p>{differencesInShort(differences)}</p>}
            {isolationGaps.slice(0, MOST_GAPS_TOLD).map((gap) => (
              <p key={JSON.stringify([gap.isolated, gap.continuous])}>{gapInShort(gap)}</p>
            ))}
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
          <TextTables tables={tables} kind="tests" />
          <Curves curves={curves} />
          <TextTables tables={tables} kind="details" />
        </>
      )}
    </WithData>
  );
}

function ResolveRates({ runs }: { runs: RatedRun[] }): ReactElement {
  // Runs are ranked only among those that measure the same thing, the blind ones first.
  const kindOf = ({ protocol, mode, isolated }: RatedRun): string =>
    `${protocol} ${mode} ${isolated ? 'alone' : 'whole'}`;
  const ranked = runs.toSorted(
    (a, b) => kindOf(b).localeCompare(kindOf(a)) || (b.resolveRate ?? -1) - (a.resolveRate ?? -1),
  );
  return (
    <section className="card scroll">
      <h2>Resolve rate, units done and regressions</h2>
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
            <th className="overview-number">Units done</th>
            <th className="overview-number">Regression rate</th>
          </tr>
        </thead>
        <tbody>
          {ranked.map(({ run, agent, model, protocol, mode, tasks, resolveRate, resolveInterval, ...rest }) => (
            <tr key={run}>
              <td>
                <RouteLink to={{ run }}>{run}</RouteLink>{' '}
                <span className="muted">{model ? `${agent} ${model}` : agent}</span>
              </td>
              <td>
                <Protocol protocol={protocol} mode={mode} />
              </td>
              <td className="overview-number">{rest.isolated ? `${counted(tasks, 'unit')}, each alone` : tasks}</td>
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
              <td className="overview-number">{percent(rest.unitPassRate)}</td>
              <td className="overview-number">{percent(rest.settledRegressionRate)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function TextTables({ tables, kind }: { tables: TableData[]; kind: string }): ReactElement[] {
  return tables.filter((table) => table.kind === kind).map((table) => <TextTable key={table.title} {...table} />);
}

function TextTable({ title, note, rows: [heading = [], ...rows] }: TableData): ReactElement {
  const namesRuns = heading[0] === 'Run';
  return (
    <section className="card scroll">
      <h2>{title}</h2>
      {note && <p className="muted">{note}</p>}
      <div className="overview-long">
        <table className="comparison-text" aria-label={title}>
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
      </div>
    </section>
  );
}
