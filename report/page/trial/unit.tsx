import type { ReactElement } from 'react';
import { groupBy } from '../../../dags/collections.js';
import type { TrialUnit } from '../../data/trial.js';
import { Capped } from '../overview/capped.js';
import { RouteLink, type PageRoute } from '../route.js';
import { fileUrl, isLive } from '../source.js';
import { Log } from '../ui/log.js';
import { Mark } from '../ui/marks.js';
import { useReveal } from '../ui/reveal.js';
import { momentInWords, standingAt, toRegression, type MomentProps, type TrialProps } from './standing.js';
import { causeInWords } from './words.js';

const MOST_LISTED = 30;
const MOST_WAITING = 6;
/** What is broken comes before what merely waits for it. */
const URGENCY = ['state', 'implementation', 'plan', 'loop', 'unjudged', 'infrastructure', 'blocked'];

export function UnitPanel(props: MomentProps): ReactElement {
  const unit = props.data.units.find(({ id }) => id === props.route.unit);
  const panel = useReveal(unit?.id, { onlyDown: true });
  return (
    <section ref={panel} className="card trial-unit" aria-label={unit ? 'The selected unit' : 'What is left'}>
      {unit ? <Unit {...props} unit={unit} /> : <Left {...props} />}
    </section>
  );
}

function Left({ data: { units, head, folded }, route }: TrialProps): ReactElement {
  const left = units
    .flatMap((unit) => (unit.why ? [{ unit, why: unit.why }] : []))
    .sort((a, b) => URGENCY.indexOf(a.why.cause) - URGENCY.indexOf(b.why.cause));
  const failing = left.filter(({ why }) => why.cause !== 'blocked');
  const waiting = groupBy(
    left.filter(({ why }) => why.cause === 'blocked'),
    ({ why }) => causeInWords(why),
  );
  const toUnit = ({ id }: TrialUnit): PageRoute => ({ ...route, unit: id, checkpoint: undefined });
  return (
    <>
      <h2>What is left at the latest checkpoint</h2>
      {route.unit !== undefined && (
        <p className="notice warn">
          There is no {folded > 0 && 'tested '}unit named {route.unit}.
        </p>
      )}
      {left.length === 0 && <p>Nothing: every tested unit passes.</p>}
      <ul className="trial-list">
        {failing.slice(0, MOST_LISTED).map(({ unit, why }) => (
          <li key={unit.id}>
            <RouteLink to={toUnit(unit)}>{unit.id}</RouteLink> <Mark of={standingAt(unit, head ?? -1).state} />
            <p className="muted small">{causeInWords(why)}</p>
          </li>
        ))}
        {failing.length > MOST_LISTED && <li className="muted">And {failing.length - MOST_LISTED} more.</li>}
        <Capped items={[...waiting]} most={MOST_LISTED}>
          {([reason, own]) => (
            <li key={reason}>
              <div className="row trial-waiting">
                <Capped items={own} most={MOST_WAITING}>
                  {({ unit }) => (
                    <RouteLink key={unit.id} to={toUnit(unit)}>
                      {unit.id}
                    </RouteLink>
                  )}
                </Capped>
              </div>
              <p className="muted small">{own.length > 1 ? reason.replace(/^It/, 'Each') : reason}</p>
            </li>
          )}
        </Capped>
      </ul>
      <p className="muted small">Select a unit to see its tests and log.</p>
    </>
  );
}

function Unit({ data, route, at, unit }: MomentProps & { unit: TrialUnit }): ReactElement {
  const { state, failing = [], failed = 0, fault, log } = standingAt(unit, at);
  const brokenNow = new Map(
    data.regressions.flatMap(({ unit: id, test, brokeAt, fixedAt }, index) =>
      id === unit.id && brokeAt <= at && at < (fixedAt ?? Infinity) ? [[test, index] as const] : [],
    ),
  );
  return (
    <>
      <div className="row">
        <h2>{unit.id}</h2>
        <Mark of={state} />
        <RouteLink className="trial-close small" to={{ ...route, unit: undefined }}>
          Close
        </RouteLink>
      </div>
      {unit.title && <p>{unit.title}</p>}
      <p className="muted small">
        {at >= 0 && `${momentInWords(data, at)}. `}
        {unit.needs.length > 0 && `Needs ${unit.needs.join(', ')}.`}
      </p>
      {unit.why && (
        <p>
          <strong>
            Cause{at !== (data.head ?? -1) && ' in the end'}: {unit.why.cause}.
          </strong>{' '}
          {causeInWords(unit.why)}
        </p>
      )}
      {fault && <p className="notice bad small">{fault}</p>}
      {failed > 0 && (
        <div>
          <h3>Failing tests</h3>
          <ul className="trial-tests">
            {failing.map((test) => (
              <li key={test}>
                {brokenNow.has(test) ? (
                  <RouteLink to={toRegression(route, brokenNow.get(test)!)}>{test}</RouteLink>
                ) : (
                  test
                )}
              </li>
            ))}
            {failed > failing.length && <li className="muted">and {failed - failing.length} more</li>}
          </ul>
        </div>
      )}
      {log && <UnitLog data={data} route={route} path={log} />}
    </>
  );
}

function UnitLog({ data, route, path }: TrialProps & { path: string }): ReactElement {
  const excerpt = data.logs.find((log) => log.path === path);
  if (excerpt) return <Log run={route.run} excerpt={excerpt} label="The unit’s log" />;
  return isLive ? (
    <a href={fileUrl(route.run, path)} target="_blank" rel="noreferrer">
      Open its log
    </a>
  ) : (
    <p className="muted small">
      This report does not hold its log, <code>{path}</code>.
    </p>
  );
}
