import { useMemo, type ReactElement } from 'react';
import type { ItemResult } from '../../../procedures/implement/result.js';
import { counted, shortHash } from '../../../traces/figures.js';
import { Capped } from '../overview/capped.js';
import { navigate } from '../route.js';
import { Charts } from '../trial/charts.js';
import { GraphDrawing } from '../ui/graph.js';
import { Badge, type Tone } from '../ui/marks.js';
import { useReveal } from '../ui/reveal.js';
import type { ImplementationProps } from './heading.js';
import './items.css';

const STATES: Record<ItemResult['state'], { word: string; sign: string; tone: Tone }> = {
  merged: { word: 'merged', sign: '✓', tone: 'good' },
  'merged-earlier': { word: 'merged earlier', sign: '✓', tone: 'quiet' },
  ticked: { word: 'ticked in the plan', sign: '–', tone: 'quiet' },
  'given-up': { word: 'given up', sign: '✗', tone: 'bad' },
  blocked: { word: 'blocked', sign: '·', tone: 'warn' },
  open: { word: 'open', sign: '○', tone: 'info' },
};

export function Items({ data, route, implementation: { items } }: ImplementationProps): ReactElement {
  const edges = useMemo(() => data.units.flatMap(({ id: to, needs }) => needs.map((from) => ({ from, to }))), [data]);
  const nodes = items.flatMap(({ id, unit, state }) =>
    unit === null ? [] : [{ id: unit, label: id, ...STATES[state], title: `${id}: ${STATES[state].word}` }],
  );
  return (
    <>
      {edges.length > 0 && (
        <section className="card">
          <h2>What needs what</h2>
          <GraphDrawing
            nodes={nodes}
            edges={edges}
            label="The graph of items"
            selected={route.unit}
            onSelect={(unit) => navigate({ ...route, unit: unit === route.unit ? undefined : unit })}
          />
        </section>
      )}
      <section className="card">
        <h2>Items</h2>
        <ul className="items" aria-label="Items">
          {items.map((item) => (
            <Item key={item.id} item={item} isSelected={item.unit === route.unit} />
          ))}
        </ul>
      </section>
      <Charts data={data} />
    </>
  );
}

function Item({ item, isSelected }: { item: ItemResult; isSelected: boolean }): ReactElement {
  const { id, title, state, commit, allowed, refusals, blockedBy } = item;
  const row = useReveal<HTMLLIElement>(isSelected ? id : undefined);
  return (
    <li ref={row} aria-current={isSelected || undefined}>
      <div className="row">
        <Badge {...STATES[state]}>{STATES[state].word}</Badge>
        <strong>{id}</strong>
        <span className="overview-grow">{title}</span>
        {commit && <code title={commit}>{shortHash(commit)}</code>}
      </div>
      {state === 'merged' && <Verification {...item} />}
      {blockedBy.length > 0 && <p className="muted">It waits for {blockedBy.join(', ')}.</p>}
      {allowed.map((finding) => (
        <p key={finding} className="notice warn small">
          Allowed: {finding}
        </p>
      ))}
      {refusals.length > 0 && (
        <details open={state === 'given-up'}>
          <summary>Refused {refusals.length === 1 ? 'once' : counted(refusals.length, 'time')}</summary>
          {refusals.map((reason, position) => (
            <pre key={position} className="log" tabIndex={0}>
              {reason}
            </pre>
          ))}
        </details>
      )}
    </li>
  );
}

function Verification({ verifiedBy, evidence }: ItemResult): ReactElement {
  if (verifiedBy === null)
    return (
      <p>
        <Badge tone="warn" sign="!">
          unverified
        </Badge>{' '}
        <span className="muted">{evidence.join(' ')}</span>
      </p>
    );
  return (
    <div className="row muted small">
      Verified by {verifiedBy === 'command' ? 'its command' : 'tests that fail without it'}:
      <Capped items={evidence} most={3}>
        {(line, position) => <code key={position}>{line}</code>}
      </Capped>
    </div>
  );
}
