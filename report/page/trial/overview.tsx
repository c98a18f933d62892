import { useMemo, useState, type ReactElement } from 'react';
import type { UnitState } from '../../../dags/ledger.js';
import { counted } from '../../../traces/figures.js';
import { navigate } from '../route.js';
import { GraphDrawing } from '../ui/graph.js';
import { Badge, MARKS } from '../ui/marks.js';
import { Charts } from './charts.js';
import { Grid } from './grid.js';
import { Player } from './player.js';
import { checkpointOf, standingAt, type MomentProps, type TrialProps } from './standing.js';
import { UnitPanel } from './unit.js';

const MEANINGS: Record<UnitState, string> = {
  done: 'Its tests pass',
  regressed: 'It passed once, and fails now',
  flaky: 'It fails only by tests that passed on another try',
  ready: 'It is released, and has not passed yet',
  sealed: 'Its prerequisites have not passed yet',
  untested: 'It has no tests',
};

export function Overview({ data, route }: TrialProps): ReactElement {
  // Browsers limit how often the address may change, so a drag reaches it only when it ends.
  const [dragged, setDragged] = useState<number>();
  const at = dragged ?? checkpointOf({ data, route });
  if (data.units.length === 0 && data.folded === 0)
    return <p className="notice">This trial’s files do not tell how its units fared, so there is no graph to show.</p>;
  const hasHistory = data.head !== null && data.units.some(({ tested }) => tested);
  return (
    <>
      <div className="trial-frontier">
        <section className="card">
          <UnitGraph data={data} route={route} at={at} />
          {hasHistory ? (
            <Player data={data} route={route} at={at} onDrag={setDragged} />
          ) : (
            <p className="muted">There is no checkpoint, so nothing has been tested.</p>
          )}
        </section>
        <UnitPanel data={data} route={route} at={at} />
      </div>
      {hasHistory && <Grid data={data} route={route} at={at} />}
      {hasHistory && <Charts data={data} />}
    </>
  );
}

function UnitGraph({ data: { units, folded }, route, at }: MomentProps): ReactElement {
  const edges = useMemo(
    () =>
      units.flatMap(({ id: to, needs, through }) => [
        ...needs.map((from) => ({ from, to })),
        ...through.map((from) => ({ from, to, dash: '2 4' })),
      ]),
    [units],
  );
  const states = units.map((unit) => standingAt(unit, at).state);
  const nodes = units.map(({ id, tested }, unit) => {
    const state = states[unit]!;
    return { id, label: id, ...MARKS[state], title: `${id}: ${state}`, dashed: !tested };
  });
  return (
    <>
      <div className="row">
        <h2>Units</h2>
        {(Object.keys(MEANINGS) as UnitState[]).map((state) => {
          const count = states.filter((other) => other === state).length;
          return (
            count > 0 && (
              <span key={state} title={MEANINGS[state]}>
                <Badge {...MARKS[state]}>
                  {count} {state}
                </Badge>
              </span>
            )
          );
        })}
        {folded > 0 && (
          <span className="muted small">
            {counted(folded, 'untested unit')} folded away. Dotted edges pass through them.
          </span>
        )}
      </div>
      <GraphDrawing
        nodes={nodes}
        edges={edges}
        label="The graph of units"
        selected={route.unit}
        onSelect={(unit) => navigate({ ...route, unit: unit === route.unit ? undefined : unit })}
      />
    </>
  );
}
