import type { ReactElement } from 'react';
import type { Index, IndexedRun } from '../../data/reporter.js';
import { RouteLink } from '../route.js';
import { UNFINISHED } from '../runs.js';
import { isLive } from '../source.js';
import { Badge } from '../ui/marks.js';
import { Capped } from './capped.js';
import { ComparisonView } from './comparison.js';
import { DamagedRuns } from './damage.js';

const GROUPS = { audit: 'Audits', plan: 'Plans carried out', judging: 'Judged PRDs', run: 'Runs' };
const MOST_LISTED = 6;

/** The lists come first, since a comparison of many runs is very long. */
export function Home({ runs }: Index): ReactElement {
  if (runs.length === 0)
    return <p className="notice">There is no run in runs/ yet. One will show here as soon as it starts.</p>;
  const groupOf = ({ kind, variant }: IndexedRun): string => (variant === 'plan' ? variant : kind);
  const isRunning = ({ activity }: IndexedRun): number => Number(activity === 'running');
  const newestFirst = runs.toReversed().sort((a, b) => isRunning(b) - isRunning(a));
  return (
    <>
      <DamagedRuns runs={runs} />
      <div className="overview-home">
        {Object.entries(GROUPS).map(([group, title]) => (
          <Group key={group} title={title} runs={newestFirst.filter((run) => groupOf(run) === group)} />
        ))}
      </div>
      {runs.filter(({ isCompared }) => isCompared).length > 1 && <ComparisonView />}
    </>
  );
}

function Group({ title, runs }: Index & { title: string }): ReactElement | null {
  if (runs.length === 0) return null;
  return (
    <section className="card" aria-label={title}>
      <h2>{title}</h2>
      <Capped items={runs} most={MOST_LISTED}>
        {({ name, variant, activity, damaged = [] }) => (
          <p key={name} className="row">
            <RouteLink to={{ run: name }}>{name}</RouteLink>
            {variant && variant !== 'plan' && <Badge tone="quiet">{variant}</Badge>}
            {activity === 'running' && <Badge {...UNFINISHED.running}>{isLive ? 'running' : 'was running'}</Badge>}
            {damaged.length > 0 && (
              <Badge tone="bad" sign="!">
                damaged
              </Badge>
            )}
          </p>
        )}
      </Capped>
    </section>
  );
}
